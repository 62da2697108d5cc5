from zxbench import Option, Verdict, Workload, assemble_text


def add_up(h, small):
    return {"a": h + small + 16}


class Flawed(Workload):
    options = (Option("speed", {"slow": 0, "quick": 1}, default="slow"),)

    def __init__(self, count):
        self.count = count

    def build(self, settings):
        return assemble_text("org 32768\nturn: djnz turn\nret")

    def fixed_cases(self):
        return range(1, self.count + 1)

    def play(self, program, case):
        return program.call(b=case).b

    def judge(self, case, answer):
        return {2: Verdict("two is unlucky"), 3: Verdict(loss=1.5)}.get(case, Verdict())
