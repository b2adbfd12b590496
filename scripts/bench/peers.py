"""Other emulators, set to make the same searches as relive. Each must get the same results."""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .timing import ROOT, Bench, Contender, Run, cargo

HERE = Path(__file__).resolve().parent
TECH3_DEPTH = 14
DUMP_BYTES = 4096


@dataclass
class Snapshot:
    registers: dict[str, int]
    memory: bytes

    def bytes_in(self, addresses: range) -> bytes:
        return self.memory[addresses.start : addresses.stop]


def searches(bench: Bench, program: str, problems: int, size: int) -> list[tuple[Snapshot, ...]]:
    """The machine before and after each search, as relive's debugger shows it."""
    show = ["registers", *(f"memory {at:04X} {DUMP_BYTES}" for at in range(0, size, DUMP_BYTES))]
    commands = "\n".join([*show, "continue", *show]).encode()

    def parse(text: str) -> Snapshot:
        registers = re.findall(r"\b([A-Z]+)=(\w\w+)", text.partition("> memory")[0])
        rows = re.findall(r"^\w{4}: ((?:\w\w ?){16})$", text, re.MULTILINE)
        values = {name: int(value, 16) for name, value in registers}
        return Snapshot(values, bytes.fromhex(" ".join(rows)))

    def follow(number: int) -> tuple[Snapshot, ...]:
        text = bench.relive("debug", program, f"wac:{number}", stdin=commands).output.decode()
        return tuple(map(parse, text.split("> registers")[1:]))

    return [follow(number) for number in range(1, problems + 1)]


def agreeing(name: str, done: Run, results: bytes, expected: bytes) -> Run:
    if results != expected:
        sys.exit(f"error: {name} did not get the same results as relive")
    return done


def qemu(bench: Bench) -> Contender:
    """The original TECH3 on problem 2. It must count the same arcs at every depth."""
    cargo(
        *["test", "--lib", "--", "--ignored", "other_emulators_count_the_same_arcs"],
        RELIVE_ORIGINALS=str(bench.originals),
        RELIVE_WORKLOAD=str(bench.folder),
        RELIVE_WORKLOAD_DEPTH=str(TECH3_DEPTH),
    )
    expected = (bench.folder / "expected.bin").read_bytes()

    def contender() -> Run:
        done = bench.run("qemu-s390x", "tech3.elf")
        return agreeing("QEMU", done, done.output, expected)

    return contender


def z80_crates(bench: Bench, program: str, problems: int) -> dict[str, Contender]:
    """A program on a bare Z80. All its memory must end the same."""
    target = ROOT / "target/z80"
    manifest = HERE / "z80/Cargo.toml"
    cargo("build", "--release", "--locked", "--manifest-path", manifest, "--target-dir", target)
    given, expected = b"", b""
    for before, after in searches(bench, program, problems, 1 << 16):
        words = [before.registers["PC"], before.registers["SP"], after.registers["PC"]]
        given += b"".join(word.to_bytes(2, "little") for word in words) + before.memory
        expected += after.memory

    def run_on(crate: str) -> Run:
        done = bench.run(target / "release/z80-peer", crate, stdin=given)
        return agreeing(crate, done, done.output, expected)

    return {f"The crate `{crate}`": partial(run_on, crate) for crate in ["z80", "z80emu"]}


@dataclass
class Driver:
    """One of MAME's machines."""

    name: str
    size: int
    ram: list[range]
    # What must end the same. The rest depends on the timer or on the monitor.
    compared: range
    # Where the bytes of each file lie in the machine; None if it is among the originals.
    roms: dict[str, range | None]


KIM1 = Driver(
    "kim1",
    0x2000,
    [range(0x400), range(0x1780, 0x1800)],
    range(0xF4),
    {"6530-002.bin": None, "6530-003.bin": None},
)
CHESSMATE = Driver(
    "chmate",
    0x2000,
    [range(0x100), range(0xB80, 0xBC0)],
    range(0x27, 0x2B),
    {"6530_024": range(0xC00, 0x1000), "6332_005": range(0x1000, 0x2000)},
)
CHALLENGER = Driver(
    "cc7a",
    0x4000,
    [range(0x3000, 0x3100)],
    range(0x3000, 0x3100),
    {"cn19103n_bcc-revb": range(0x1000)},
)


def mame(bench: Bench, driver: Driver, program: str, problems: int) -> Contender:
    folder = bench.folder / driver.name
    folder.mkdir(exist_ok=True)
    pairs = searches(bench, program, problems, driver.size)
    for name, addresses in driver.roms.items():
        if addresses:
            (folder / name).write_bytes(pairs[0][0].bytes_in(addresses))
        else:
            shutil.copyfile(bench.originals / name, folder / name)
    orders, expected = [], ""
    for before, after in pairs:
        orders += [f"load({part.start}, '{before.bytes_in(part).hex()}')" for part in driver.ram]
        registers = ", ".join(f"{name} = {value}" for name, value in before.registers.items())
        orders.append(f"search({{{registers}}}, {after.registers['PC']})")
        orders.append(f"show({driver.compared.start}, {len(driver.compared)})")
        expected += after.bytes_in(driver.compared).hex()
    (folder / "orders.lua").write_text("\n".join(orders))
    flags = "-noreadconfig -rompath . -video none -sound none -nothrottle -skip_gameinfo"
    script = ["-autoboot_delay", "0", "-autoboot_script", str(HERE / "mame.lua")]

    def contender() -> Run:
        variables = {"ORDERS": str(folder / "orders.lua"), "SDL_VIDEODRIVER": "dummy"}
        done = bench.run("mame", driver.name, *flags.split(), *script, variables=variables)
        shown = b"".join(re.findall(rb"^memory (\w+)$", done.output, re.MULTILINE))
        return agreeing("MAME", done, shown, expected.encode())

    return contender


def chromium(bench: Bench, *commands: list[str]) -> Run:
    """Runs commands in a fresh page, after it has imported the originals."""
    script = ROOT / "web/tools/measure.js"
    variables = {"RELIVE_ORIGINALS": os.fspath(bench.originals)}
    report = json.loads(bench.run("node", script, json.dumps(commands), variables=variables).output)
    output = report["stdout"].encode()
    return Run(report["cpu"], report["wall"], report["megabytes"], output, mapped=report["mapped"])
