"""What a build by another distribution's tools relies on."""

import hashlib
import re
import shutil
from pathlib import Path

from support import SOURCE, ProgramTest


class Portability(ProgramTest):
    # Newer headers keep an image's second name for its buffer from strict C++.
    def test_gcc_compiles_images_without_anonymous_unions(self):
        header = Path(shutil.copytree("/usr/include/CL", self.folder / "CL")) / "cl.h"
        header.write_text(re.sub(r"cl_mem +mem_object;", "", header.read_text()))
        self.run_program("g++", "-std=c++20", "-fsyntax-only", "-I", self.folder, "-I", SOURCE / "lib",
                         SOURCE / "lib/api/image.cpp")

    def test_the_yocto_recipe_agrees_with_the_project(self):
        recipe = (SOURCE / "packaging/tandem_git.bb").read_text()
        project = (SOURCE / "CMakeLists.txt").read_text()
        self.assertIn("md5=" + hashlib.md5((SOURCE / "LICENSE").read_bytes()).hexdigest(), recipe)
        self.assertIn("CMake " + re.search(r"minimum_required\(VERSION ([\d.]+)", project)[1], recipe)
        self.assertIn('PV = "' + re.search(r"Tandem VERSION ([\d.]+)", project)[1], recipe)
        self.assertNotIn("WORKDIR", recipe)

    def test_the_conda_recipe_agrees_with_the_project(self):
        recipe = (SOURCE / "packaging/conda/recipe.yaml").read_text()
        version = re.search(r"Tandem VERSION ([\d.]+)", (SOURCE / "CMakeLists.txt").read_text())[1]
        llvm = re.search(r"llvm-config-(\d+)", (SOURCE / "lib/compiler/CMakeLists.txt").read_text())[1]
        self.assertIn(f"version: {version}\n", recipe)
        self.assertIn(f'llvm: "{llvm}"', recipe)

    def test_the_plot_avoids_what_came_with_gnuplot_5(self):
        script = (SOURCE / "host_app/experiment/transfer.gnuplot").read_text()
        self.assertNotRegex(script, r'missing NaN|ARG\d|dashtype|margins|separator comma|linecolor "')
        self.assertNotIn("gnuplot -c", (SOURCE / "host_app/run.sh").read_text())
