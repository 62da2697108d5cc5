; The rules that save work. Turn one off with pasmo's --equ, as in --equ OPT_RUNS=0.
; None of them loses an answer.

        include "../common/default.asm"

        default OPT_REACH, 1            ; never ask a set for more than it can make
        default OPT_RUNS, 1             ; a run of + and -, or of * and /, comes off as one part
        default OPT_TWINS, 1            ; equal tiles are taken in one order
        default OPT_ONES, 1             ; no * or / by 1
        default OPT_PAIRED, 1           ; four tiles keep their list of what two pairs make

; The clock is checked at every set, node and value found.
SPARE_FRAMES    equ 2
