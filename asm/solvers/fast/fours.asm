; Split four tiles into two pairs. Every routine here destroys every register.

; Take each four tiles of the node in turn.
split_fours: proc
        local next, skip
        ld a,(spare)
        or a
        jr z,split_four
        ld a,(node_set)
        cpl
        ld c,a
        ld b,FOURS
        ld de,four_sets
next:   ld a,(de)
        and c
        jr nz,skip
        if OPT_PAIRED
        ld a,(de)
        ld l,a
        ld h,DETAILS
        ld a,(hl)
        ld hl,node_low + 1
        cp (hl)
        jr c,skip                       ; check_paired's first test, for less
        endif
        push bc
        push de
        ld a,(de)
        ld (node_set),a
        if OPT_TWINS
        call find_stray_twins
        call z,split_four
        else
        call split_four
        endif
        pop de
        pop bc
skip:   inc de
        djnz next
        ret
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
