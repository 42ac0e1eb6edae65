"""Installs into scratch folders, never into the system."""

import os
import shutil
import unittest

from support import BUILD, SOURCE, ProgramTest, rows

VENDORS = "etc/OpenCL/vendors"


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


class Installed(ProgramTest):
    def assert_works(self, prefix, icd):
        def run(*command, devices="pthread xillybus"):
            return self.run_program(*command, OCL_ICD_VENDORS=str(icd), POCL_DEVICES=devices,
                                    POCL_CACHE_DIR=str(self.folder / "cache")).stdout

        programs = prefix / "bin"
        self.assertRegex(run(programs / "tandem-sim", "--", "clinfo", "-l"), "(?s)Tandem.*pthread.*xillybus")
        run(programs / "tandem-experiment", "--out", self.folder)
        devices = {row["device"].split("-")[0] for row in rows((self.folder / "experiment.csv").read_text())}
        self.assertEqual(devices, {"pthread", "xillybus"})
        self.assert_picture(self.folder / "clEnqueueReadBuffer.png")

        logic = self.folder / "logic"
        run(programs / "tandem-cc", "--target", "xillybus", "--sizing", "estimate",
            SOURCE / "xillybus-bitstream/examples/saxpy.cl", "-o", logic)
        self.assertIn("saxpy", (logic / "manifest.xml").read_text())
        for program in programs.iterdir():
            self.assertNotIn(str(BUILD), self.run_program("env", program, LD_TRACE_LOADED_OBJECTS="").stdout)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not Debian")
    def test_debian_packages(self):
        self.run_program("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder,
                         "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
        packages = {path.name.split("_")[0]: path for path in self.folder.glob("*.deb")}
        needs = {"runtime": "libxml2", "compiler": "tandem-runtime", "simulator": "libfuse3",
                 "dev": "opencl-c-headers", "tests": "libpapi"}
        self.assertEqual(set(packages), {f"tandem-{name}" for name in needs})
        for name, dependency in needs.items():
            depends = self.run_program("dpkg-deb", "--field", packages[f"tandem-{name}"], "Depends").stdout
            self.assertIn(dependency, depends)
            self.assertNotRegex(depends, "llvm|clang")

        root, database = self.folder / "root", self.folder / "database"
        (root / VENDORS).mkdir(parents=True)
        (root / VENDORS / "pocl.icd").touch()
        database.mkdir()
        stubs = self.write_program("stubs/ldconfig", "").parent  # all that the packages' scripts run
        dpkg = ["env", f"PATH={stubs}:{os.environ['PATH']}", "dpkg", f"--instdir={root}",
                f"--admindir={database}", f"--log={self.folder}/log",
                "--force-not-root,depends,bad-path,script-chrootless"]
        self.run_program(*dpkg, "--install", *packages.values())
        self.assertEqual((root / VENDORS / "tandem.icd").read_text(), "/usr/lib/libtandem.so\n")
        self.assert_works(root / "usr", root / "usr/lib/libtandem.so")
        self.run_program(*dpkg, "--remove", *packages)
        self.assertEqual(files_in(root), [f"{VENDORS}/pocl.icd"])

    def test_another_prefix_serves_a_project_that_embeds_kernels(self):
        prefix, project, build = (self.folder / name for name in ("prefix", "project", "build"))
        self.run_program("cmake", "--install", BUILD, "--prefix", prefix)
        self.assert_works(prefix, prefix / VENDORS)

        shutil.copytree(SOURCE / "tests/install/embedding", project)
        (project / "include").mkdir()
        self.run_program("cmake", "-G", "Ninja", "-S", project, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
        compiler = prefix / "lib/tandem/libtandem-compiler.so"
        for factor in 2, 3:
            (project / "include/factor.h").write_text(f"#define FACTOR {factor}\n")
            self.run_program("cmake", "--build", build)
            hidden = compiler.rename(self.folder / "hidden")
            printed = self.run_program(build / "scale", OCL_ICD_VENDORS=str(prefix / VENDORS)).stdout
            self.assertEqual(printed, f"a b {7 * factor}\n")
            hidden.rename(compiler)
        self.assertIn("no work to do", self.run_program("cmake", "--build", build).stdout)

        self.run_program("cmake", "-E", "chdir", BUILD, "cmake", "-P", SOURCE / "cmake/Uninstall.cmake")
        self.assertEqual(files_in(prefix), [])
        self.assertEqual([path for path in prefix.rglob("*") if "tandem" in path.name.lower()], [])
