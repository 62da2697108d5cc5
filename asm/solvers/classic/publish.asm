; Writes the best answer into the parameter block. The trail may hold steps whose results were
; never used; going backward from the value, a step stays only if its result is still wanted.

publish: proc
        local next_step, look, look_on, passed, is_wanted, to_end, write, write_step, wanted
        ld hl,(best_value)
        ld (block_value),hl
        ld (wanted),hl
        ld ix,best_trail
        ld c,0                          ; steps that stay; the stack holds their addresses
next_step:
        ld a,(ix + TRAIL_OPERATOR)
        or a
        jr z,write
        ld hl,wanted
        ld b,c
        inc b
look:   ld a,(hl)
        inc hl
        cp (ix + TRAIL_RESULT)
        jr nz,look_on
        ld a,(hl)
        cp (ix + TRAIL_RESULT + 1)
        jr z,is_wanted
look_on:
        inc hl
        djnz look
passed: ld de,TRAIL_STEP
        add ix,de
        jr next_step

is_wanted:                              ; a takes its place among the wanted, and b joins them
        ld a,(ix + TRAIL_A + 1)
        ld (hl),a
        dec hl
        ld a,(ix + TRAIL_A)
        ld (hl),a
to_end: inc hl
        inc hl
        djnz to_end
        ld a,(ix + TRAIL_B)
        ld (hl),a
        inc hl
        ld a,(ix + TRAIL_B + 1)
        ld (hl),a
        push ix
        inc c
        jr passed

write:  ld a,c
        ld (block_length),a
        or a
        ret z
        ld de,block_steps
write_step:
        pop hl
        call widen
        ldi
        call widen
        call widen
        dec a
        jr nz,write_step
        ret

wanted: ds 2 * MAX_TILES
        endp

; Copy a 16-bit number from HL to a zeroed 32-bit one at DE, moving both on.
; Destroys: F, BC
widen:  ldi
        ldi
        inc de
        inc de
        ret
