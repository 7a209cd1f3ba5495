"""Writes the LiteX SoC around an Olympus top module, for a ULX3S or for simulation.

    host --serial line--> bridge --+--> the top's registers
                                   +--> LiteDRAM <-- the top's master

There is no processor, so the driver starts the SDRAM. The Makefile runs this.
"""

# LiteX and Migen have no type hints.
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import logging
import os
import sys
from pathlib import Path
from typing import Any

from litedram.frontend.axi import LiteDRAMAXI2Native
from litedram.modules import MT48LC16M16
from litedram.phy.model import SDRAMPHYModel
from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.cores.clock import ECP5PLL
from litex.soc.cores.uart import RS232PHY, Stream2Wishbone
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import stream, wishbone
from litex.soc.interconnect.axi import AXIInterface, AXILiteInterface
from litex_boards.targets.radiona_ulx3s import BaseSoC
from migen import (
    Cat,
    ClockDomain,
    ClockSignal,
    Display,
    Finish,
    If,
    Instance,
    ResetSignal,
    Signal,
)

NAME = "olympus_soc"
BARE = {"cpu_type": None, "with_uart": False, "with_timer": False, "integrated_sram_size": 0}

# The driver has the same figures, in host/backends/uart*.
BAUD = 1_000_000
CSR_PAGES = {"ctrl": 0, "sdram": 1}
SDRAM_BASE = 0x4000_0000
TOP_BASE = 0x8000_0000
CAS_LATENCY = 2
# These bits of a word's address in the SDRAM name the bytes that a write leaves alone.
KEPT_BYTES = slice(24, 28)
# The line has no flow control, so the longest command must fit here while the memory is busy.
QUEUE_BYTES = 2048
# simulation.cpp has the same figure.
SIMULATED_CYCLES_PER_BIT = 4

ADDRESS_SIGNALS = "valid ready id addr len size burst lock cache prot qos region"
MASTER_SIGNALS = {
    "aw": ADDRESS_SIGNALS,
    "w": "valid ready data strb last",
    "b": "valid ready id resp",
    "ar": ADDRESS_SIGNALS,
    "r": "valid ready id data resp last",
}
CONTROL_SIGNALS = {
    "aw": "valid ready addr",
    "w": "valid ready data strb",
    "b": "valid ready resp",
    "ar": "valid ready addr",
    "r": "valid ready data resp",
}


def on_board(part: str, hertz: int) -> Any:
    """The clocks, the pins and the SDRAM of LiteX's own target."""
    plain = {"l2_size": 0, "with_led_chaser": False, "ident_version": False}
    return BaseSoC(part, sys_clk_freq=hertz, **plain, **BARE)


def in_simulation(hertz: int) -> Any:
    """The same controller, before LiteDRAM's model of the chip."""
    serial = ("serial", 0, Subsignal("tx", Pins(1)), Subsignal("rx", Pins(1)))
    platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1)), serial])
    soc = SoCCore(platform, hertz, **BARE)
    soc.crg = CRG(platform.request("sys_clk"))
    chip = MT48LC16M16(hertz, "1:1")
    soc.sdrphy = SDRAMPHYModel(chip, data_width=16, clk_freq=hertz)
    soc.add_sdram("sdram", phy=soc.sdrphy, module=chip, l2_cache_size=0)
    require_start_of_sdram(soc)
    return soc


def require_start_of_sdram(soc: Any) -> None:
    """Ends the simulation if a row opens before the mode is set, which the model would allow."""
    pins = soc.sdrphy.dfi.phases[0]
    command = Cat(pins.we_n, pins.cas_n, pins.ras_n, pins.cs_n)
    set_mode, activate = command == 0b0000, command == 0b0011
    has_mode = Signal(name="has_mode")
    soc.sync += [
        If(set_mode, has_mode.eq(pins.address == CAS_LATENCY << 4)),
        If(activate & ~has_mode, Display("the SDRAM is used before its mode is set"), Finish()),
    ]


def second_clock_on_board(soc: Any, hertz: int) -> Any:
    """From a PLL of its own, since the first one's settings need not suit this clock too."""
    soc.cd_second = ClockDomain(reset_less=True)
    soc.second_pll = ECP5PLL()
    soc.second_pll.register_clkin(soc.platform.lookup_request("clk25"), 25e6)
    soc.second_pll.create_clkout(soc.cd_second, hertz, with_reset=False)
    return soc.cd_second.clk


def second_clock_in_simulation(soc: Any, hertz: int) -> Any:
    """The low halves of so many of the SoC's cycles that they come to `hertz`."""
    phase = Signal(17, name="second_phase")
    soc.sync += phase.eq(phase[:-1] + (hertz << 16) // soc.sys_clk_freq)
    return phase[-1] & ~ClockSignal()


def add_bridge(soc: Any, baud: float) -> None:
    soc.line = RS232PHY(soc.platform.request("serial"), soc.sys_clk_freq, baud)
    soc.queue = stream.SyncFIFO([("data", 8)], QUEUE_BYTES, buffered=True)
    soc.bridge = Stream2Wishbone(clk_freq=soc.sys_clk_freq)
    bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    soc.comb += [
        soc.line.source.connect(soc.queue.sink),
        soc.queue.source.connect(soc.bridge.sink),
        soc.bridge.source.connect(soc.line.sink),
        soc.bridge.wishbone.connect(bus),
        bus.sel.eq(~soc.bridge.wishbone.adr[KEPT_BYTES]),
        bus.adr[KEPT_BYTES].eq(0),
    ]
    soc.bus.add_master("bridge", bus)


def pins_of(name: str, bus: Any, signals: dict[str, str], is_master: bool) -> dict[str, Any]:
    """The arguments by which Migen joins the top's port `name` to `bus`."""
    pins = {}
    for channel, fields in signals.items():
        for field in fields.split():
            from_master = (channel in ("aw", "w", "ar")) != (field == "ready")
            direction = "o" if from_master == is_master else "i"
            port = f"{name}_{channel.upper()}{field.upper()}"
            pins[f"{direction}_{port}"] = getattr(getattr(bus, channel), field)
    return pins


def add_top(
    soc: Any, top: str, control_address_bits: int, memory_bits: int, second_clock: Any
) -> None:
    control = AXILiteInterface(data_width=32, address_width=32)
    soc.bus.add_slave("top", control, SoCRegion(TOP_BASE, 1 << control_address_bits, cached=False))
    memory = AXIInterface(data_width=memory_bits, address_width=32)
    # The master's addresses count from the start of the SDRAM.
    soc.memory_port = LiteDRAMAXI2Native(memory, soc.sdram.crossbar.get_port(data_width=memory_bits))
    pins = pins_of("s_axi_control", control, CONTROL_SIGNALS, is_master=False)
    pins |= pins_of("m_axi_sdram0", memory, MASTER_SIGNALS, is_master=True)
    for address in ("i_s_axi_control_AWADDR", "i_s_axi_control_ARADDR"):
        pins[address] = pins[address][:control_address_bits]
    pins["o_interrupt"] = Signal(name="unused_interrupt")
    if second_clock is not None:
        pins["i_ap_clk_2"] = second_clock
    soc.specials += Instance(top, i_ap_clk=ClockSignal(), i_ap_rst_n=~ResetSignal(), **pins)


def finish(soc: Any) -> None:
    """Completes the SoC, and checks what the driver takes for granted."""
    soc.finalize()
    pages = {name: soc.csr.locs[name] for name in CSR_PAGES}
    found = (pages, soc.bus.regions["main_ram"].origin, soc.sdrphy.settings.cl)
    if found != (CSR_PAGES, SDRAM_BASE, CAS_LATENCY):
        sys.exit(f"error: this SoC does not suit the driver: {found}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--top", required=True)
    parser.add_argument("--part", required=True)
    parser.add_argument("--mhz", type=float, required=True)
    parser.add_argument("--second-mhz", type=float)
    parser.add_argument("--control-address-bits", type=int, required=True)
    parser.add_argument("--memory-bits", type=int, required=True)
    parser.add_argument("target", choices=["board", "simulation"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    hertz, is_real = round(arguments.mhz * 1e6), arguments.target == "board"

    logging.disable(logging.INFO)
    SoCCore.csr_map = dict(CSR_PAGES)
    soc = on_board(arguments.part, hertz) if is_real else in_simulation(hertz)
    add_bridge(soc, BAUD if is_real else hertz / SIMULATED_CYCLES_PER_BIT)
    make_clock = second_clock_on_board if is_real else second_clock_in_simulation
    second = make_clock(soc, round(arguments.second_mhz * 1e6)) if arguments.second_mhz else None
    add_top(soc, arguments.top, arguments.control_address_bits, arguments.memory_bits, second)
    finish(soc)

    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.folder)
    if is_real:
        soc.platform.build(soc, build_dir=".", build_name=NAME, run=False)
    else:
        logic = soc.get_fragment()
        soc.platform.finalize(logic)
        soc.platform.get_verilog(logic, name=NAME, regular_comb=False).write(f"{NAME}.v")


if __name__ == "__main__":
    main()
