; The prune rules. Turn one off with pasmo's --equ, as in --equ OPT_RUNS=0.
; None of them loses an answer.

        include "../common/default.asm"

        default OPT_REACH, 1            ; never ask a set for more than it can make
        default OPT_RUNS, 1             ; one order for a run of + and -, or of * and /
        default OPT_TWINS, 1            ; equal tiles are taken in one order
        default OPT_ONES, 1             ; no * or / by 1
        default OPT_PAIRED, 1           ; list what two pairs make, to skip their splits

; The clock is checked at every node, list, wider split and value found.
SPARE_FRAMES    equ 2
