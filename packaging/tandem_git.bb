# A Yocto recipe for the runtime without its compiler. It has not been run.
# It is for release 5.0 (scarthgap) or later: earlier ones have no CMake 3.25.
# It needs the layer meta-oe, and in local.conf:
#   TANDEM_CHECKOUT = "/path/to/tandem"
#   HOSTTOOLS += "tandem-cc"

SUMMARY = "OpenCL for a Zynq's CPU and FPGA"
LICENSE = "MIT"
LIC_FILES_CHKSUM = "file://LICENSE;md5=47ce6d95050e5ba5f0dbe4fd587bd338"

# Unpacked where each release expects the source, since they disagree on how S may be set.
SRC_URI = "git://${TANDEM_CHECKOUT};protocol=file;branch=main;destsuffix=${BP}"
SRCREV = "${AUTOREV}"
PV = "0.1.0+git"

DEPENDS = "hwloc libxml2 opencl-headers rapidjson spirv-headers xxhash zlib"
RDEPENDS:${PN} = "opencl-icd-loader"
RRECOMMENDS:${PN} = "hwloc"

inherit cmake pkgconfig

TANDEM_KERNEL_TARGETS ?= "cortex-a9"
TANDEM_KERNEL_TARGETS:aarch64 ?= "cortex-a53"
EXTRA_OECMAKE = "-DTANDEM_COMPILER=OFF -DTANDEM_HOST_PROGRAMS=OFF -DTANDEM_CC=${HOSTTOOLS_DIR}/tandem-cc \
    -DTANDEM_KERNEL_TARGETS='${TANDEM_KERNEL_TARGETS}' -DCMAKE_SKIP_RPATH=ON"

# libtandem.so is the library itself, not a link for developers.
SOLIBS = ".so"
FILES_SOLIBSDEV = ""
