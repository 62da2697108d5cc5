; Split the node into a part and the rest, in every way that is needed, and put
; each value of the part to each operation. Every routine here destroys every register.

; In:       B = the part, H = BOUNDS
; Out:      rest; A:DE = how far its most lies below low, or carry if it is above
; Destroys: L
open_split macro
        ld a,(node_set)
        xor b
        ld (rest),a
        if OPT_REACH
        or 3
        ld l,a
        ld l,(hl)
        ld de,(node_low)
        ld a,e
        sub (hl)
        ld e,a
        inc l
        ld a,d
        sbc a,(hl)
        ld d,a
        inc l
        ld a,(low_top)
        sbc a,(hl)
        else
        scf
        endif
        endm

; In:       A = node_set
split:  proc
        local next_tile, roomy, far, tried, next_first
        ld e,a
        or 3
        ld l,a
        ld h,DETAILS
        ld a,(hl)
        dec a
        push af                         ; the size, less one
        call choose_asker
        ld a,e
        drop_twins
next_tile:
        take_first
        push af
        ld a,b
        ld (rank),a
        ld h,BOUNDS
        ld l,b
        ld c,(hl)
        open_split
        ld b,0
        ld (operand),bc
        jr c,roomy
        or d
        jr nz,far
        ld a,c
        cp e
        jr c,far
        call undo_multiply
        call undo_add
        jr tried
roomy:  call undo_multiply
        call undo_divide
        call undo_add
        call undo_subtract
        jr tried
far:    call undo_multiply              ; adding the tile cannot make up the shortfall
tried:  pop af
        jr nz,next_tile

        pop af
        dec a
        cp 2
        jp z,split_fours
        push af
        call choose_asker
        ld a,(node_set)
        drop_twins
next_first:
        take_first
        push af
        call split_pairs_with
        pop af
        jr nz,next_first
        pop af
        cp MAX_TILES - 2
        ret nz
        jp split_halves
        endp

; Take off each pair that starts with one tile.
; In:       B = its bit
split_pairs_with: proc
        local next
        ld e,b
        ld a,b
        rrca
        rrca
        add a,PAIR_RANK
        ld (rank),a
        ld a,(node_set)
        xor e
        drop_twins
        ld b,a
        xor a
        sub e
        and b
        ret z
next:   take_first
        push af
        push de
        ld a,b
        or e
        ld b,a
        call try_pair
        pop de
        pop af
        jr nz,next
        ret
        endp

; A pair's sum or difference is no term, since its tiles are taken off one at a
; time for that. For the same reason its product or quotient is no factor.
; In:       B = the pair
try_pair:
        call open_wider_split
        ld l,b
        inc h
        push hl
        ld a,(hl)
        call byte_as_factor             ; the sum
        pop hl
        inc l
        push hl
        inc l
        ld a,(hl)
        or a
        call nz,byte_as_factor          ; the difference
        pop hl
        ld a,(hl)
        dec h
        ld d,(hl)
        dec l
        cp (hl)
        ret nz                          ; most is not the product: with a 1, the rest is no gain
        inc h
        push hl
        ld h,d
        ld l,a
        call as_term                    ; the product
        pop hl
        inc l
        inc l
        inc l
        ld a,(hl)
        or a
        ret z
        ld l,a
        ld h,0                          ; the quotient

; In:       HL = the operand
as_term:
        ld (operand),hl
operand_as_term:
        call undo_add
        ld a,(short)
        or a
        ret nz
        jp undo_subtract

; In:       A = the operand
byte_as_factor:
        ld l,a
        ld h,0
        call as_factor
        ld a,(node_low + 1)
        or a
        ret nz
        jp undo_divide_into

; In:       HL = the operand
as_factor:
        ld (operand),hl
        call undo_multiply
        ld a,(short)
        or a
        ret nz
        jp undo_divide

; Set rest and short.
; In:       B = the part
; Out:      H = BOUNDS
; Destroys: AF, DE, L
open_wider_split:
        check_clock
        ld h,BOUNDS
        open_split
        ccf
        sbc a,a
        ld (short),a
        ret
