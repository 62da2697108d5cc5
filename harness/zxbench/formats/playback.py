"""Plays a tape to SkoolKit's simulator pulse by pulse, for loaders that do not use the ROM's."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from copy import copy
from dataclasses import dataclass
from itertools import takewhile
from math import prod
from typing import Any

from skoolkit import ROM48, CSimulator, SkoolKitError, read_bin_file
from skoolkit.kbtracer import KeyboardTracer
from skoolkit.loadsample import ACCELERATORS, Accelerator
from skoolkit.loadtracer import LoadTracer
from skoolkit.pagingtracer import SliceableMemory
from skoolkit.simulator import Simulator
from skoolkit.simutils import PC, A, D, IXh, T, from_memory, get_state
from skoolkit.snapshot import SZX
from skoolkit.snapshot import Snapshot as Saved

from zxbench.errors import InputError
from zxbench.formats.image import Image, Segment
from zxbench.formats.locations import BANK_SIZE, MEMORY_SIZE, PAGED
from zxbench.formats.recording import Recording
from zxbench.formats.snapshot import snapshot_image
from zxbench.formats.sounds import MAX_PULSES, Sound, has_data

LIMITS = "an hour, or 12,000,000 pulses"

_SECOND = 3_500_000
_MAX_TSTATES = 3600 * _SECOND
_SHORTEST_TAPE = 100_000
"""SkoolKit's compiled player divides by zero on a tape of a few pulses."""
_SILENCE = 3_500
"""No loader takes a pulse this long for part of a bit."""
_PATIENCE = 20 * _SECOND
"""How long a loader may leave the tape unread, as it does while it unpacks a block."""
_TYPING_LIMIT = 10 * _SECOND
_LD_START = 0x056C
"""A loader that gets here has entered the ROM's midway, which the bench's own deck can serve."""
_ROM_LOADER = range(0x0556, 0x0605)
_VARS, _PROG = 23627, 23635
# For each machine: what starts a load, where the ROM has then got to, and the frames to wait first.
_STARTS = {"48k": (["LOAD", '"', '"', "ENTER"], 0x0605, 4), "128k": (["ENTER"], 0x13BE, 13)}
_SETTINGS = {
    **dict.fromkeys(("tracefile", "trace_line", "prefix", "byte_fmt", "word_fmt")),
    **dict.fromkeys(("finish_tape", "first_edge", "polarity", "timeout"), 0),
    "accelerate_dec_a": 3,
    "fast_load": True,
    "in_min_addr": BANK_SIZE,
    "list_accelerators": True,  # Or their hits are not counted.
    "pause": True,
}
# Places in LoadTracer.state.
_EDGE, _HAS_ENDED = 1, 2
_MOST_STOPS, _HITS_IN_A_PILOT = 8, 256
_DISTINCT_BYTES = 8
"""A block with fewer different bytes than this could be in memory by chance."""


@dataclass(frozen=True)
class Playback:
    by_rom: dict[int, Segment | None]
    """The blocks that the ROM read, by index, each with where it put the bytes."""
    snapshot: Image | None
    """If a loader of the tape's own read any: the machine as it read the last of them."""
    unread: int
    """Blocks that nothing had asked for by then, up to where the tape says to stop it."""


def is_playable(recording: Recording) -> bool:
    tones = [tone for sound in recording.sounds() for tone in _tones(sound)]
    pulses, tstates = sum(count for count, _ in tones), sum(map(prod, tones))
    return pulses <= MAX_PULSES and tstates <= _MAX_TSTATES


def play(recording: Recording, machine: str) -> Playback:
    """Load the tape until it ends, or until the program has stopped reading it."""
    sounds = _without_last_silence(recording.sounds())
    try:
        with redirect_stdout(io.StringIO()):  # SkoolKit prints its progress.
            sounds = _until_stopped(sounds, machine)
            player = _Player(sounds, machine, _LD_START if recording.is_standard else None)
            heard = player.heard()
            has_own_loader = player.has_sampled(heard, is_likely=not recording.is_standard)
            if has_own_loader and (player.stop or not player.state[_HAS_ENDED]):
                # The program has run on since its last block, so end the tape there instead.
                player = _Player(
                    _without_last_silence(sounds[: sounds.index(heard[-1]) + 1]), machine
                )
    except SkoolKitError as error:
        raise InputError(f"{recording.tape.name}: the tape does not load: {error}") from error
    later = list(filter(has_data, sounds))[sum(map(has_data, heard)) :]
    unread = len(list(takewhile(lambda sound: not sound.follows_stop, later)))
    if player.is_waiting_for_basic():
        raise InputError(f'{recording.tape.name}: LOAD "" finds no BASIC program on the tape')
    by_rom = {sound.index: at for sound, at in player.by_rom.items() if sound.index is not None}
    return Playback(by_rom, player.snapshot() if has_own_loader else None, unread)


def _until_stopped(sounds: list[Sound], machine: str) -> list[Sound]:
    """The sounds up to the first stop after which the program does not go on loading."""
    stops = [at for at, one in enumerate(sounds) if one.follows_stop and has_data(one)]
    for at in stops[:_MOST_STOPS]:
        if any(map(has_data, sounds[:at])):
            last = max(index for index in range(at) if has_data(sounds[index]))
            part = list(takewhile(lambda one: not one.follows_stop, sounds[last + 1 : at]))
            before = _without_last_silence([*sounds[: last + 1], *part])
            player = _Player(sounds[: at + 1], machine)
            is_read = sounds[at] in player.by_rom or player.holds(sounds[at])
            if not is_read and player.hits < _Player(before, machine).hits + _HITS_IN_A_PILOT:
                return before
    return sounds


def _without_last_silence(sounds: Sequence[Sound]) -> list[Sound]:
    """The sounds less any silence at their end, in which the program would run on."""
    kept = list(sounds)
    while not has_data(kept[-1]) and not kept[-1].timings.pulses:
        kept.pop()
    if kept[-1].timings.data:
        last = kept[-1] = copy(kept[-1])
        timings = last.timings = copy(last.timings)
        timings.pulses = pulses = list(timings.pulses)
        while pulses[1:] and pulses[-1][1] > _SILENCE:
            pulses.pop()
    return kept


class _Player(LoadTracer):  # type: ignore[misc]
    """A machine that has loaded what it will of some sounds."""

    def __init__(self, sounds: Sequence[Sound], machine: str, stop: int | None = None) -> None:
        if all(sum(map(prod, _tones(sound))) < _SHORTEST_TAPE for sound in sounds):
            raise SkoolKitError("it is too short to hold a block")
        self.by_rom: dict[Sound, Segment | None] = {}
        self._is_128k = machine == "128k"
        for sound in sounds:
            sound.keys = None
        # The same choice as LoadTracer makes for its own `blocks`.
        self._sounds = [one for one in sounds if has_data(one) or one is sounds[-1]]
        typist = _ready_to_load(machine)
        loops = {Accelerator(*pattern) for pattern in ACCELERATORS.values()}
        super().__init__(
            typist.simulator, sounds, _SETTINGS | {"accelerators": loops, "stop": stop}, None
        )
        self.simulator.set_tracer(self, True, False)  # Some loaders use IN r,(C).
        ports, edge = typist, None
        while edge != self.state[_EDGE] and not self.state[_HAS_ENDED]:
            edge, self.timeout = self.state[_EDGE], self.simulator.registers[T] + _PATIENCE
            self.run(ports.border, ports.out7ffd, ports.outfffd, ports.ay, ports.outfe)
            ports = self
            if stop and (self.simulator.registers[PC] == stop or self._is_only_polling()):
                break

    def fast_load(self, simulator: Any) -> bool:
        """Called in place of the ROM's LD-BYTES."""
        registers = simulator.registers
        flag, address, size = registers[A], _pair(registers, IXh), _pair(registers, D)
        if self.state[_HAS_ENDED] or not super().fast_load(simulator):
            return False
        sound = self._sounds[self.block_index]
        data = bytes(sound.data[1:-1][: min(size, MEMORY_SIZE - address)])
        bank = self.out7ffd % 8 if self._is_128k and address in PAGED else None
        is_loaded = flag == sound.data[0] and data and address >= BANK_SIZE
        self.by_rom[sound] = Segment(address, data, bank) if is_loaded else None
        return True

    def next_block(self, tstates: int) -> None:
        super().next_block(tstates)
        if self.state[_HAS_ENDED]:  # Or `fast_load` would seek a further block for ever.
            self.state[_EDGE] = self.max_index

    def heard(self) -> list[Sound]:
        if self.state[_HAS_ENDED]:
            return self._sounds
        played = zip(self._sounds, self.blocks, strict=True)
        return [sound for sound, block in played if block.end <= self.state[_EDGE] + 1]

    def has_sampled(self, heard: Sequence[Sound], is_likely: bool) -> bool:
        """Reading the keyboard starts the tape too, so a standard block needs more proof."""
        others = [sound for sound in heard if sound not in self.by_rom]
        return bool(others) and (is_likely or self.hits > 0 or any(map(self.holds, others)))

    @property
    def hits(self) -> int:
        """How often one of the loops by which loaders are known to time a pulse has run."""
        return sum(loop.hits for loop in self.accelerators)

    def is_waiting_for_basic(self) -> bool:
        memory = self.simulator.memory
        is_empty = all(memory[_PROG + byte] == memory[_VARS + byte] for byte in (0, 1))
        return is_empty and not self.by_rom and self.simulator.registers[PC] in _ROM_LOADER

    def holds(self, sound: Sound) -> bool:
        data = bytes(sound.data or b"")[1:-1]
        return len(set(data)) >= _DISTINCT_BYTES and data in self._ram()

    def snapshot(self) -> Image:
        ram, registers, state, machine = get_state(self.simulator)
        file = SZX(ram=ram, machine=machine)
        file.set_registers_and_state(registers, state)
        saved = Saved.get(bytes(file.data()), "szx")
        saved.tstates = self.simulator.registers[T]  # The file keeps only its low 24 bits.
        return snapshot_image(saved)

    def _is_only_polling(self) -> bool:
        """A whole block has gone by unread, so there is no need to play the rest."""
        heard = self.heard()
        return not self.by_rom.keys() >= set(heard) and not self.has_sampled(heard, is_likely=False)

    def _ram(self) -> bytes:
        memory = self.simulator.memory
        return b"".join(map(bytes, memory.banks if self._is_128k else [memory[BANK_SIZE:]]))


def _tones(sound: Sound) -> list[tuple[int, int]]:
    """How many pulses it has of each length."""
    timings, data = sound.timings, bytes(sound.data or b"")
    if not data:
        return list(timings.pulses)
    ones = int.from_bytes(data).bit_count()
    return [
        *timings.pulses,
        *((ones, length) for length in timings.one),
        *((8 * len(data) - ones, length) for length in timings.zero),
    ]


def _ready_to_load(machine: str) -> KeyboardTracer:
    """Switch a machine on, and type the command."""
    if machine == "128k":
        memory = SliceableMemory()
    else:
        memory = [*read_bin_file(ROM48), *bytes(MEMORY_SIZE - BANK_SIZE)]
    exact = {"fast_djnz": False, "fast_ldir": False}
    simulator = from_memory(CSimulator or Simulator, memory, {"PC": 0}, config=exact)
    keys, stop, delay = _STARTS[machine]
    typist = KeyboardTracer(simulator, list(keys), delay, None)
    simulator.set_tracer(typist)
    typist.run(stop, _TYPING_LIMIT, None, None, None, None, None)
    return typist


def _pair(registers: Sequence[int], high: int) -> int:
    return registers[high] << 8 | registers[high + 1]
