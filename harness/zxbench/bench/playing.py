"""One run of one case, from one state of the machine."""

import struct
from dataclasses import replace
from hashlib import blake2s
from typing import Any, NamedTuple

from zxbench.bench.case_program import CaseProgram, Ram
from zxbench.bench.conditions import how_to_accept
from zxbench.bench.measurement import Crash, Measurement, Unchecked
from zxbench.bench.workload import Verdict, Workload
from zxbench.errors import InputError, ProgramError
from zxbench.machine.spectrum import UNSET_PAIRS

_UNSET_REGISTERS = struct.Struct(f"<{len(UNSET_PAIRS)}H")
_RAMS = Ram.NOISE, Ram.INVERTED


class State(NamedTuple):
    """What a case finds in the registers that it does not set, and in the free RAM."""

    registers: tuple[int, ...] | None
    ram: Ram

    @classmethod
    def seeded(cls, seed: int | None, case: str) -> "State":
        """It depends on the case alone, so a case has the same verdict whenever it is run."""
        if seed is None:
            return AS_FROM_USR
        noise = blake2s(b"%d %b" % (seed, case.encode("utf-8", "replace"))).digest()
        # A named tuple's own constructor would slow a run of every case.
        return tuple.__new__(cls, (_UNSET_REGISTERS.unpack_from(noise), _RAMS[noise[-1] & 1]))

    def inverted(self) -> "State":
        registers = self.registers and tuple(word ^ 0xFFFF for word in self.registers)
        return State(registers, _RAMS[self.ram is Ram.NOISE])


AS_FROM_USR = State(None, Ram.EMPTY)


def play(
    workload: Workload[Any, Any],
    program: CaseProgram,
    case: Any,
    state: State,
    phase: int,
    accepted: frozenset[str],
) -> Measurement:
    """Its `phase` is set if another start could have taken another time."""
    spectrum, engine = program.spectrum, program.spectrum.engine
    program.begin_case(*state, phase)
    if spectrum.contended:
        engine.listen_for_contention()
    # The machine's own clock, which `play` cannot turn back as it can the program's.
    start, guarded, paged = spectrum.tstates, program.guarded_tstates, engine.ports.paging_writes
    try:
        answer = workload.play(program, case)
    except ProgramError as error:
        return Measurement(case, None, spectrum.tstates - start, Crash(str(error)), phase=phase)
    tstates, verdict = spectrum.tstates - start, workload.judge(case, answer)
    if not isinstance(verdict, Verdict):
        raise InputError(f"{workload.name}: `judge` must return a Verdict, not {verdict!r:.40}")
    run = Measurement(case, answer, tstates, verdict)
    if (spectrum.contended and engine.may_have_met_contention) or phase + tstates > engine.frame:
        run.phase = phase
    if not verdict.is_judged:
        run.lapses += (Unchecked.NOT_JUDGED,)
    if not tstates:
        _add_unchecked(run, Unchecked.NOT_RUN, accepted, "`play` ran no Z80 code; call the program")
    elif program.guarded_tstates - guarded < tstates:
        cause = "some machine code ran unguarded; run it with `Program.call`"
        _add_unchecked(run, Unchecked.NOT_GUARDED, accepted, cause)
    if engine.ports.paging_writes != paged:
        cause = f"it wrote to port 0x{engine.ports.paging_port:04X}, which pages memory on a 128K "
        cause += 'and does nothing on this 48K; set machine = "128k"'
        _add_unchecked(run, Unchecked.NOT_PAGED, accepted, cause)
    return run


def _add_unchecked(run: Measurement, kind: Unchecked, accepted: frozenset[str], cause: str) -> None:
    run.lapses += (kind,)
    if kind not in accepted:
        faults = run.verdict.fault, f"{cause}, or set {how_to_accept(kind)}"
        run.verdict = replace(run.verdict, fault="; ".join(filter(None, faults)))
