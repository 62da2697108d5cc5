; While some tiles are to be left over, a node or a rest stands for all its subsets
; of the right size. One window then serves them all, and is worked out once.

WIDEST_FILTERED equ 32                  ; a power of two

; The asker for any three tiles of the rest. A filter turns most windows away, unless
; they are wide or cross 256.
look_up_triples: proc
        local unfiltered, needing, small, next_triple
        ld (asked_top),a
        or d
        ld h,a
        ld a,c
        and 256 - WIDEST_FILTERED
        or b
        jr nz,unfiltered
        or h
        jr z,small
        call filter_large
        ret z
        jr needing
small:  ld a,e
        add a,c
        jr c,unfiltered
        call filter_small
        ret z
unfiltered:
        ld l,0
needing:                                ; L = tiles that the triple must hold
        ld (asked_low),de
        ld (asked_slack),bc
        ld e,l
        check_clock
        ld hl,(node_set)
        push hl
        ld a,(rest)
        push af
        ld c,a
        xor l
        ld d,a                          ; the part
        ld a,c
        cpl
        or e
        ld c,a
        ld b,TRIPLES
        ld hl,triple_sets
next_triple:
        ld a,(hl)
        xor e
        and c
        call z,look_up_subset
        inc hl
        djnz next_triple
        pop af
        ld (rest),a
        pop hl
        ld (node_set),hl
        ret
        endp

; Ask one triple, as if it and the part were the whole node.
; In:       HL = the triple's place, D = the part
; Destroys: AF, IX
look_up_subset: proc
        local done
        push bc
        if OPT_TWINS
        ld a,(hl)
        call find_stray_twins
        jr nz,done
        endif
        push de
        push hl
        ld a,(hl)
        ld (rest),a
        or d
        ld (node_set),a
        ld de,(asked_low)
        ld bc,(asked_slack)
        ld a,(asked_top)
        call look_up_triple
        pop hl
        pop de
done:   pop bc
        ret
        endp
