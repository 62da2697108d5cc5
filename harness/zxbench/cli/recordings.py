"""The files that `zxbench run` can write about a run."""

from pathlib import Path
from typing import TYPE_CHECKING

from zxbench.errors import InputError
from zxbench.formats.snapshot import WRITTEN_ENDINGS, snapshot_file
from zxbench.observe.port_log import MAX_WRITES, PortLog
from zxbench.observe.sound import SoundRecorder
from zxbench.observe.trace import Trace
from zxbench.report.outputs import Outputs

if TYPE_CHECKING:
    from zxbench.machine import Run
    from zxbench.program.launch import FileRun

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

    def run(self, loaded: "FileRun") -> "Run":
        """Run the file, and save its screen, its port log and its sound."""
        outputs, spectrum = self._outputs, loaded.spectrum
        outputs.protect_inputs()
        log, sound = PortLog(loaded.image, MAX_WRITES), SoundRecorder(spectrum)
        listeners = {"--ports": log, "--wav": sound}
        result = loaded.run(*(one for flag, one in listeners.items() if flag in self._files))
        outputs.save("--png", spectrum.screen_png)
        outputs.save("--ports", log.text)
        outputs.save("--wav", sound.wav)
        self.warnings += [log.warning] if log.warning else []
        self.warnings += sound.warnings if "--wav" in self._files else []
        return result

    def save_state(self, loaded: "FileRun") -> None:
        """Save the machine as it is now, and the trace that leads there."""
        if path := self._files.get("--snapshot"):
            image = loaded.spectrum.snapshot()
            self._outputs.save("--snapshot", lambda: snapshot_file(image, path.suffix))
        if "--trace" in self._files:
            trace = Trace(loaded.image, loaded.elapsed)
            loaded.run_again(trace, loaded.elapsed)
            self._outputs.save("--trace", trace.text)
            self.warnings += [trace.warning] if trace.warning else []
