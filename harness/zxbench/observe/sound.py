"""Records what a run plays on the beeper and the AY chip."""

from array import array

from zxbench.formats.wav import AyWrite, wav_file
from zxbench.machine import Spectrum
from zxbench.machine.model import USE_128K
from zxbench.machine.ports import AY_LINES, AY_SELECT, SPEAKER
from zxbench.observe.port_listener import PortListener

MAX_SECONDS = 180

_AY_VOLUMES = range(8, 11)
_AY_ENVELOPE_SHAPE = 13
"""Writing it restarts the envelope, even with the value that it has."""


class SoundRecorder(PortListener):
    """The recording starts from what the machine is playing already."""

    def __init__(self, spectrum: Spectrum) -> None:
        super().__init__()
        ports = spectrum.engine.ports
        self._clock, self._longest = spectrum.clock, spectrum.clock.tstates(MAX_SECONDS)
        self._is_speaker_on, self._flips = bool(ports.ear), array("Q")
        self._ay_registers = bytearray(ports.ay_registers)
        self._ay_writes: list[AyWrite] = [(0, *pair) for pair in enumerate(ports.ay_registers)]
        self._has_selected_ay = False

    def hear(
        self, tstates: int, location: int, port: int, value: int, ay_register: int | None
    ) -> None:
        self.is_cut = tstates > self._longest
        if self.is_cut:
            return
        if port % 2 == 0 and bool(value & SPEAKER) != self._is_speaker_on:
            self._is_speaker_on = not self._is_speaker_on
            self._flips.append(tstates)
        self._has_selected_ay |= port % 2 == 1 and port & AY_LINES == AY_SELECT
        if ay_register is None:
            return
        if value != self._ay_registers[ay_register] or ay_register == _AY_ENVELOPE_SHAPE:
            self._ay_registers[ay_register] = value
            self._ay_writes.append((tstates, ay_register, value))

    @property
    def warnings(self) -> list[str]:
        found = []
        if self.tstates > self._longest:
            found.append(f"the sound is cut after its first {MAX_SECONDS} seconds")
        if self._has_selected_ay and not self._clock.model.has_paging:
            found.append(f"the program writes to the AY sound chip, which a 48K lacks; {USE_128K}")
        elif not self._flips and not self._is_ay_audible:
            found.append("the program made no sound, so the WAV file is silent")
        return found

    def wav(self) -> bytes:
        ay_writes = self._ay_writes if self._is_ay_audible else ()  # It is slow to render.
        end = min(self.tstates, self._longest)
        return wav_file(self._flips, ay_writes, end, self._clock.tstates(1))

    @property
    def _is_ay_audible(self) -> bool:
        return any(value and register in _AY_VOLUMES for _, register, value in self._ay_writes)
