; While some tiles are to be left over, a node or a rest stands for all its subsets
; of the right size. One window then serves them all, and is worked out once.

; In:       HL = a place in sets_by_size, C = the tiles that are not on offer
; Out:      A = the next set on offer and HL past it, or Z at the end of its size
; Destroys: B
next_subset:
        ld a,(hl)
        inc hl
        and c
        jp nz,next_subset
        dec hl
        or (hl)
        ret z
        inc hl
        if OPT_TWINS
        push bc
        call find_stray_twins
        ld a,b
        pop bc
        jr nz,next_subset
        or a
        endif
        ret

; The asker for any three tiles of the rest. COMMON_TILES turns most windows away,
; and for the others names tiles that the triple must hold.
look_up_triples: proc
        local next_value, possible, filtered, unfiltered, next_triple, skip, done
        ld (asked_top),a
        ld a,c
        and 256 - WIDEST_FILTERED
        or b
        jr nz,unfiltered
        or d
        jr z,unfiltered
        push bc
        push de
        ld b,c
        inc b
        ld a,(rest)
        cpl
        ld c,a
        ld l,e
        ld h,COMMON_TILES
        ld e,255
next_value:
        ld a,(hl)
        and c
        jr z,possible
        inc l
        djnz next_value
        jr filtered
possible:
        ld a,(hl)
        and e
        ld e,a
        inc l
        djnz next_value
filtered:
        ld a,e
        pop de
        pop bc
        cp 255
        ret z
        jr $ + 3
unfiltered:
        xor a
        ld (needed),a
        ld (asked_low),de
        ld (asked_slack),bc
        ld hl,(node_set)
        push hl
        ld a,(rest)
        push af
        ld c,a
        xor l
        ld (asked_part),a
        ld a,c
        cpl
        ld c,a
        ld hl,triple_sets
next_triple:
        call next_subset
        jr z,done
        ld b,a
        cpl
        ld de,(needed)
        and e
        jr nz,next_triple
        push bc
        push hl
        ld a,b
        ld (rest),a
        or d                            ; asked_part
        ld (node_set),a
        ld de,(asked_low)
        ld bc,(asked_slack)
        ld a,(asked_top)
        call look_up_triple
        pop hl
        pop bc
        jr next_triple
done:   pop af
        ld (rest),a
        pop hl
        ld (node_set),hl
        ret
        endp

; Split each four tiles of the node into two pairs.
; Destroys: every register
split_fours: proc
        local next
        ld a,(spare)
        or a
        jr z,split_four
        ld a,(node_set)
        cpl
        ld c,a
        ld hl,four_sets
next:   call next_subset
        ret z
        ld (node_set),a
        push bc
        push hl
        call split_four
        pop hl
        pop bc
        jr next
        endp

split_four:
        if OPT_PAIRED
        call check_paired
        ret c
        endif
        ld hl,look_up_pair
        ld (asker),hl
        ld a,(node_set)
        take_first                      ; of two halves, the part has the first tile
        jp split_pairs_with
