; Chooses a method. Each supplies `hanoi`, which moves a tower from peg A to peg C.
; In:       B = the count of discs, from 1 to MAX_DISCS
; Destroys: AF, BC, DE, HL
;
; The including file supplies `move`, which is called for each move.
; In:       B = the disc, 1 being the smallest; D = the peg that it leaves, E = the peg it goes to
; Keeps:    BC, DE, HL

MAX_DISCS       equ 16

; Numbered so that any two pegs, XORed, give the third.
PEG_A           equ 1
PEG_B           equ 2
PEG_C           equ 3

third_peg macro register
        ld a,d
        xor e
        ld register,a
        endm

RECURSIVE_0     equ 0
RECURSIVE_1     equ 1
ITERATIVE       equ 2
BINARY          equ 3

        if not defined METHOD
METHOD          equ RECURSIVE_0
        endif

        if METHOD = RECURSIVE_0 || METHOD = RECURSIVE_1
        include "methods/recursive.asm"
        endif
        if METHOD = ITERATIVE
        include "methods/iterative.asm"
        endif
        if METHOD = BINARY
        include "methods/binary.asm"
        endif
