; The parameter block's constants, for the solvers and for code that calls them.

BLOCK_FORMAT    equ 1

MIN_TILES       equ 2
MAX_TILES       equ 6
MAX_TILE        equ 100
MAX_TARGET      equ 1000
MAX_STEPS       equ MAX_TILES - 1

FINISHED        equ 0
TIMED_OUT       equ 1
NO_ANSWER       equ 2
BAD_INPUT       equ 3

; A step: a, the operator in ASCII, b, the result. Numbers are stored low byte first.
NUMBER_SIZE     equ 4
STEP_A          equ 0
STEP_OPERATOR   equ STEP_A + NUMBER_SIZE
STEP_B          equ STEP_OPERATOR + 1
STEP_RESULT     equ STEP_B + NUMBER_SIZE
STEP_SIZE       equ STEP_RESULT + NUMBER_SIZE
