# libosnap, from a checkout of OC-Accel in which `make software` has run. On x86 that links it to
# the libocxl of OC-Accel's simulator, whose checkout is OCSE_ROOT.
OCSE_ROOT ?= $(SNAP_ROOT)/../ocse
OSNAP_FOLDERS := $(abspath $(SNAP_ROOT)/software/lib $(wildcard $(OCSE_ROOT)/libocxl))

CARD := osnap
CARD_FOUND := $(wildcard $(SNAP_ROOT)/software/include/libosnap.h)
CARD_CPPFLAGS := -isystem $(SNAP_ROOT)/software/include
CARD_LDLIBS := $(OSNAP_FOLDERS:%=-L%) $(OSNAP_FOLDERS:%=-Wl,-rpath,%) -losnap -locxl
