; Writes the answer into the parameter block. No number passes 1,501, so the upper bytes stay zero.

; Add a step to the answer, its larger operand first.
; In:       IX = the step's place, DE and C = the operands, A = the operator, HL = the result
; Out:      IX = the next step's place; carry
; Destroys: A, DE
write_step: proc
        local ordered
        ld (ix + STEP_OPERATOR),a
        ld (ix + STEP_RESULT),l
        ld (ix + STEP_RESULT + 1),h
        ld a,e
        sub c
        ld a,d
        sbc a,0
        ld a,c
        jr nc,ordered
        ld a,e
        ld e,c
ordered:
        ld (ix + STEP_A),e
        ld (ix + STEP_A + 1),d
        ld (ix + STEP_B),a
        ld de,STEP_SIZE
        add ix,de
        ld a,(block_length)
        inc a
        ld (block_length),a
        scf
        ret
        endp

; An answer is in the block already. It remains to say so if a finished search found none.
publish:
        ld hl,(block_value)
        ld a,(block_status)
        or h
        or l
        ret nz
        ld a,NO_ANSWER
        ld (block_status),a
        ret
