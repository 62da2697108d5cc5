; Takes the tiles in hand, and descends from the target, then from one above, then one below.

search: proc
        local empty_slot, start_from
        ld hl,hand_end
        ld b,MAX_TILES
empty_slot:
        dec hl
        ld (hl),0
        djnz empty_slot
        ex de,hl
        ld hl,block_count
        ld c,(hl)
        inc hl
        ldir
        ld ix,block_steps

        ld hl,(block_target)
        call start_from
        ret c
        inc hl
        call start_from
        ret c
        dec hl
        dec hl
        ld a,h
        or l
        ret z                           ; no step may make 0
start_from:
        ld a,(block_count)
        ld b,a
        call descend
        ret nc
        ld (block_value),hl
        ret
        endp

hand:   ds MAX_TILES                    ; 0 for a slot whose tile is in use
hand_end:
