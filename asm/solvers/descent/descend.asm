; The descent, depth first. Once it reaches zero, the calls return from the deepest up, which is
; the order of the steps read forward: each writes its own on the way out.
;
; Throughout, HL = the value, B = the count of tiles in hand, and carry out says zero was reached.
; The bench counts operations as passes through the attempt_ labels.

; In:       A = a number
; Out:      Z if it is in hand; then A = the low byte of the address after its first slot
; Destroys: F, BC', HL'
find_tile macro
        exx
        ld hl,hand
        ld bc,MAX_TILES
        cpir
        ld a,l
        exx
        endm

; Keeps:    HL; and B and the hand, unless zero was reached
descend: proc
        local no_tile, next_slot, passed
        ld a,h
        or a
        jr nz,no_tile
        ld a,l
        find_tile
        scf
        ret z                           ; taking that tile away leaves zero
no_tile:
        ld a,b
        sub 1
        ret z
        ld b,a
        push hl
        check_clock
        pop hl
        ld de,hand
next_slot:
        ld a,(de)
        inc de
        or a
        jr z,passed
        ld c,a
        find_tile
        cp e
        jr nz,passed                    ; an equal tile has had its turn
        dec de
        xor a
        ld (de),a
        push de
        call operate
        pop de
        ret c
        ld a,c
        ld (de),a
        inc de
passed: ld a,e
        cp low hand_end
        jr nz,next_slot
        inc b
        ret
        endp

; Divide by a tile, subtract it, then add it, descending from each whole, positive result.
; In:       C = the tile
; Keeps:    BC, HL
operate:
        ld a,c
        dec a
        jr z,attempt_subtract
attempt_divide:
        push hl
        push bc
        ld d,0
        ld e,c
        call divide
        ld a,h
        or l
        ld d,b
        ld e,c
        pop bc
        pop hl
        ld a,'*'
        call z,go_down
        ret c
attempt_subtract:
        ld a,l
        sub c
        ld e,a
        ld a,h
        sbc a,0
        ld d,a
        ccf
        ld a,'+'
        call c,go_down                  ; not zero, or descend would have found the tile
        ret c
attempt_add:
        ld a,l
        add a,c
        ld e,a
        adc a,h
        sub e
        ld d,a
        ld a,'-'                        ; on into go_down

; In:       DE = the result, C = the tile, A = the operator that leads back to the value
; Keeps:    BC, HL
go_down:
        push hl
        push bc
        push af
        ex de,hl
        call descend
        ex de,hl
        pop bc
        ld a,b
        pop bc
        pop hl
        ret nc
        jp write_step
