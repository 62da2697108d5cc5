"""The files that `zxbench run` can write about a run."""

from dataclasses import replace
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.snapshot import WRITTEN_ENDINGS, snapshot_file
from zxbench.machine import Run
from zxbench.observe.port_log import MAX_WRITES, PortLog
from zxbench.observe.sound import SoundRecorder
from zxbench.observe.trace import Trace
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.report.outputs import Outputs

_EXTENSIONS = {"--png": (".png",), "--wav": (".wav",), "--snapshot": WRITTEN_ENDINGS}


class Recordings:
    def __init__(self, files: dict[str, Path | None], *, as_json: bool) -> None:
        self._files = {flag: path for flag, path in files.items() if path}
        for flag, path in self._files.items():
            if flag in _EXTENSIONS and path.suffix.lower() not in _EXTENSIONS[flag]:
                endings = " or ".join(_EXTENSIONS[flag])
                raise InputError(f"{flag} {path}: the name must end in {endings}")
        self._outputs = Outputs(files, as_json=as_json)
        self.is_stdout_free = self._outputs.is_stdout_free
        self.warnings: list[str] = []

    def run(self, program: Program, launch: Launch) -> Run:
        """Run the file, and save its screen, its port log and its sound."""
        outputs, spectrum = self._outputs, program.spectrum
        outputs.protect_inputs()
        log, sound = PortLog(program.image, MAX_WRITES), SoundRecorder(spectrum)
        listeners = {"--ports": log, "--wav": sound}
        with spectrum.observing(*(one for flag, one in listeners.items() if flag in self._files)):
            result = program.start(launch)
        outputs.save("--png", lambda: spectrum.screen_png(beam=result.ending == "limit"))
        outputs.save("--ports", log.text)
        outputs.save("--wav", sound.wav)
        self.warnings += [log.warning] if log.warning else []
        self.warnings += sound.warnings if "--wav" in self._files else []
        return result

    def save_state(self, program: Program, launch: Launch) -> None:
        """Save the machine as it is now, and the trace that leads there."""
        if path := self._files.get("--snapshot"):
            image = program.spectrum.snapshot()
            self._outputs.save("--snapshot", lambda: snapshot_file(image, path.suffix))
        if "--trace" in self._files:
            # A diagnosis turns back the engine's clock to the fault.
            elapsed = program.spectrum.engine.now - program.started_at
            trace = Trace(program.image, elapsed)
            program.reset()
            with program.spectrum.observing(trace):
                program.start(replace(launch, limit=max(elapsed, 1)))
            self._outputs.save("--trace", trace.text)
            self.warnings += [trace.warning] if trace.warning else []
