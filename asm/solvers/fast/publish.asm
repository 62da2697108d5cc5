; Turn the best value and its links into steps. The tables hold values only, so the
; steps of a pair or a triple are searched for again.

; Destroys: every register
publish: proc
        local next_link, done
        ld hl,block_steps
        ld (next_step),hl
        ld ix,best_links
        ld de,(best_value)
        ld bc,(best_value + 2)
        ld a,(ix + rest - link)
        call explain
next_link:
        ld a,(ix + operation - link)
        or a
        jr z,done
        ld b,c
        push bc
        push de
        ld e,(ix + operand - link)
        ld d,(ix + operand + 1 - link)
        ld c,(ix + operand_top - link)
        ld a,(ix + node_set - link)
        xor (ix + rest - link)
        call explain
        pop hl
        pop af
        ld b,a
        ld a,(ix + operation - link)
        and 255 - REVERSED
        call write_step
        push de
        ld de,LINK_SIZE
        add ix,de
        pop de
        jr next_link
done:   ld (block_value),de
        ret
        endp

; Write the steps by which a set of up to three tiles makes a value: find a tile and
; an operator that turn the value into one of the other tiles' values.
; In:       A = the set, C:DE = the value
; Destroys: AF, B, HL
explain: proc
        local next_tile, next_operator, matched, not_below
        ld l,a
        dec a
        and l
        ret z
        ld a,l
        ld (node_set),a
        ld (found_value),de
        ld hl,found_value + 2
        ld (hl),c
next_tile:
        take_first
        push af
        ld a,(node_set)
        xor b
        ld (rest),a
        ld l,b
        ld h,BOUNDS
        ld l,(hl)
        ld h,0
        ld (operand),hl
        ld hl,inverses
next_operator:
        ld a,(hl)
        inc hl
        push hl
        call try_inverse
        pop hl
        jr z,matched
        inc hl
        inc hl
        ld a,(hl)
        or a
        jr nz,next_operator
        pop af
        jr next_tile
matched:
        pop af
        push hl
        ld hl,(found_value)
        ld bc,(operand)
        or a
        sbc hl,bc
        ld a,(found_value + 2)
        sbc a,b
        pop hl
        jr nc,not_below
        inc hl
not_below:
        ld a,(hl)
        push af
        push bc
        ld c,b
        ld a,(rest)
        call explain
        pop hl
        pop af
        ld b,c
        jr write_step
        endp

; An operator that goes back from a value, then the one that leads to it: if the
; value is not below the tile, and if it is.
inverses:       db "-+-", "+--", "/*/", "*//", 0

; In:       A = an operator
; Out:      Z if it turns found_value and operand into a value of the rest, DE
; Destroys: AF, BC, HL
try_inverse: proc
        local not_product
        ld de,(found_value)
        ld bc,(found_value + 2)
        ld hl,(operand)
        ld b,h
        push af
        call larger_first
        pop af
        call apply
        sbc a,a
        or c
        ret nz
        ld hl,(rest)
        inc l
        dec h
        ld a,(hl)
        inc h
        cp d
        jr nz,not_product
        ld a,(hl)
        cp e
        ret z
not_product:
        ld a,d
        or a
        ret nz
        ld a,e
        dec l
        cp (hl)
        ret z
        inc l
        inc l
        cp (hl)
        ret z
        inc l
        cp (hl)
        ret
        endp

; In:       C:DE and B:HL = two longs, A = the operator
; Out:      C:DE = the result
; Destroys: AF, B, HL
write_step:
        push af
        call larger_first
        pop af
        call write_long
        push hl
        ld hl,(next_step)
        ld (hl),a
        inc hl
        ld (next_step),hl
        ld hl,block_length
        inc (hl)
        pop hl
        call swap_longs
        call write_long
        call swap_longs
        call apply                      ; on into write_long

; Write C:DE as the block's next number.
write_long:
        push hl
        ld hl,(next_step)
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),c
        inc hl
        inc hl
        ld (next_step),hl
        pop hl
        ret

; Order C:DE and B:HL so that C:DE is the larger.
; Destroys: AF
larger_first:
        ld a,e
        sub l
        ld a,d
        sbc a,h
        ld a,c
        sbc a,b
        ret nc
        jp swap_longs
