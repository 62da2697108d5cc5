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

; Write the steps by which a set of up to three tiles makes a value.
; In:       A = the set, C:DE = the value
; Destroys: AF, B, HL
explain: proc
        local next_operator, next_tile, next_value, skip, matched
        ld l,a
        dec a
        and l
        ret z
        ld a,l
        ld (explained),a
        ld (found_value),de
        ld a,c
        ld (found_value + 2),a
        ld hl,operators
next_operator:
        ld a,(hl)
        ld (operation),a
        inc hl
        push hl
        ld a,(explained)
next_tile:
        take_first
        push af
        ld l,b
        ld h,BOUNDS
        ld l,(hl)
        ld h,0
        ld (operand),hl
        ld a,(explained)
        xor b
        ld (rest),a
        call load_most
        inc h
        ld l,a
        ld b,4                          ; the product, then the details
next_value:
        push bc
        push hl
        push de
        ld a,d
        or e
        scf
        call nz,try_step
        pop de
        pop hl
        pop bc
        jr nc,matched
        ld e,(hl)
        ld d,0
        inc l
        djnz next_value
        pop af
        jr nz,next_tile
        pop hl
        jr next_operator
matched:
        pop af
        pop hl
        ld a,(operation)
        push af
        ld hl,(operand)
        push hl
        ld c,0
        ld a,(rest)
        call explain
        pop hl
        pop af
        ld b,c
        jr write_step
        endp

operators:      db "+-*/"

; In:       DE = a value of the rest
; Out:      carry unless operation makes found_value of it and operand
; Destroys: AF, BC, DE, HL
try_step:
        ld hl,(operand)
        ld bc,0
        call larger_first
        ld a,(operation)
        call apply
        ret c
        ld hl,(found_value)
        sbc hl,de
        scf
        ret nz
        ld a,(found_value + 2)
        xor c
        add a,255
        ret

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
