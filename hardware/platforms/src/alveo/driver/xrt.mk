# XRT 2.13 or later: where XILINX_XRT says, from AMD's packages, or Debian's libxrt-dev and uuid-dev.
XRT_ROOTS := $(XILINX_XRT) /opt/xilinx/xrt /usr
# The folder of the first of some files that exists below a root. Debian goes one level deeper.
xrt_folder = $(dir $(firstword $(foreach root,$(XRT_ROOTS),$(wildcard $(addprefix $(root)/,$(1))))))
XRT_INCLUDE ?= $(patsubst %/xrt/,%,$(call xrt_folder,include/xrt/xrt_kernel.h include/xrt/xrt/xrt_kernel.h))
XRT_LIB ?= $(call xrt_folder,$(addsuffix /libxrt_coreutil.so,lib lib64 lib/*))

CARD := xrt
CARD_FOUND := $(and $(XRT_INCLUDE),$(XRT_LIB))
# Naming the system's own folder would hide the C headers from the C++ ones.
CARD_CPPFLAGS := $(addprefix -isystem ,$(filter-out /usr/include,$(XRT_INCLUDE)))
CARD_LDLIBS := -L$(XRT_LIB) -Wl,-rpath,$(XRT_LIB) -lxrt_coreutil -luuid -ldl
