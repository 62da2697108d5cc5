; Takes the tiles in hand and starts the level for their count.

search: proc
        local take_tile, consider_tile, find_level, levels
        ld hl,0
        ld de,(block_target)
        or a
        sbc hl,de
        ld (minus_target),hl
        ld hl,0 - 1
        ld (best_gap),hl

        ld hl,block_count
        ld b,(hl)
        ld de,hand
take_tile:
        inc hl
        ld a,(hl)
        ld (de),a
        inc de
        xor a
        ld (de),a
        inc de
        djnz take_tile
        if OPT_SORT != SORT_NONE
        call sort_hand
        endif

        ld a,(block_count)
        ld hl,hand
consider_tile:
        push af
        push hl
        ld l,(hl)
        ld h,0
        ld de,no_step
        call consider
        pop hl
        pop af
        inc hl
        inc hl
        dec a
        jr nz,consider_tile

        ld a,(block_count)
        ld b,a
        ld hl,step_of_two + TRAIL_OPERATOR - TRAIL_STEP
        ld de,TRAIL_STEP
find_level:
        add hl,de
        djnz find_level
        ld (hl),b                       ; with fewer tiles the trail ends sooner
        add a,a
        ld e,a
        ld hl,levels - 2 * MIN_TILES
        add hl,de
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jp (hl)
levels: dw search_two, search_three, search_four, search_five, search_six
        endp

        if OPT_SORT != SORT_NONE
; A bubble sort: the hand holds only tiles yet, so the low bytes are enough.
; Destroys: AF, BC, DE, HL
sort_hand: proc
        local next_pass, next_pair, in_order
        ld a,(block_count)
        dec a
        ld c,a
next_pass:
        ld b,c
        ld hl,hand
next_pair:
        ld d,h
        ld e,l
        inc hl
        inc hl
        ld a,(de)
        cp (hl)
        if OPT_SORT = SORT_UP
        jr c,in_order
        else
        jr nc,in_order
        endif
        push af
        ld a,(hl)
        ld (de),a
        pop af
        ld (hl),a
in_order:
        djnz next_pair
        dec c
        jr nz,next_pass
        ret
        endp
        endif
