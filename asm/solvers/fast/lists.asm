; A triple's list of large values. Each is built below the last, from LIST_END downward.

; Destroys: HL
open_list:
        ld hl,(list_start)
        rept 2
        dec hl
        ld (hl),high LIST_END
        endm
        ld (list_start),hl
        ret

; Narrow COMMON_TILES, which filter_large reads.
; In:       L = the low byte of a large value of the triple in rest
; Destroys: AF, DE
note_common:
        ld e,l
        ld d,COMMON_TILES
        ex de,hl
        ld a,(rest)
        and (hl)
        ld (hl),a
        ex de,hl
        ret

; Put HL, which is 256 or more, into its place in the open list.
; Destroys: AF, DE, HL
store_large: proc
        local next, place
        call note_common
        push bc
        ld b,h
        ld c,l
        ld hl,(list_start)
        ld d,h
        ld e,l
        dec de
        dec de
        ld (list_start),de
next:   ld a,(hl)
        cp c
        inc hl
        ld a,(hl)
        sbc a,b
        jr nc,place
        dec hl
        ldi
        ldi
        inc bc
        inc bc
        jp next
place:  ex de,hl
        ld (hl),c
        inc hl
        ld (hl),b
        pop bc
        ret
        endp
