; Modules, local labels, a macro, a fake instruction and data among the code.
        DEVICE ZXSPECTRUM48
FACTOR  EQU 7

        MACRO double
        add hl,hl
        ENDM

        ORG $8000
; Out: HL = FACTOR * 27. Destroys B, DE and the flags.
start:  ld hl,FACTOR
        ld b,3
.again: call maths.triple
        djnz .again
        ret
table:  db 1,2

        INCLUDE "maths.inc"

        SAVEBIN "demo.bin",start,$-start
