; Look a window up in what the rest's four tiles make as two pairs, and pass each value in
; it to `found`: the small ones and then the large ones, in the order of their lists.
; In:       A:DE = low, BC = slack
; Destroys: every register
look_up_paired: proc
        local floor_known, listed, large, spanned, next, near, compared
        or a
        ret nz                          ; two pairs make no long
        ld hl,(paired_ceiling)
        sbc hl,de
        ret c                           ; low is out of their reach
        if OPT_PAIRED
        ld a,LARGE_VALUES
        inc d
        dec d
        jr nz,floor_known
        ld a,MAX_TILE
        cp e
        sbc a,a
        and PAST_SMALL_FORMS            ; or else EVERY_VALUE
floor_known:
        ld hl,paired_floor
        cp (hl)
        jr nc,listed                    ; the lists are good for this window
        ld (hl),a
        endif
        call list_paired
listed: ld a,(rest)
        ld (maker),a
        ld a,d
        or a
        jr nz,large
        ld hl,paired_small
        call scan_small
        ret nc                          ; the window holds no large value

large:  ld hl,(paired_end)
        ld (hl),d                       ; an entry that passes the test below ends the loop
        ld a,l
        ld (end_of_list),a              ; the list lies in one page
        ld a,e
        add a,c                         ; only for its carry
        ld a,b
        adc a,0                         ; how many high bytes the window spans, less one
        jr nc,spanned
        dec a                           ; all of them
spanned:
        ld (slack_now),bc
        cpl
        ld c,a                          ; adding C to anything more gives a carry
        ld hl,paired_large - 2
next:   rept 2
        inc l
        inc l
        ld a,(hl)                       ; an entry's high byte
        sub d                           ; one below low's wraps, and mostly fails
        add a,c
        jr nc,near
        endm
        jp next
near:   ld a,l
        cp 0
end_of_list equ $ - 1
        ret z
        inc l
        ld a,(hl)
        dec l
        sub e
        ld b,a                          ; the low byte of how far it lies above low,
        ld a,(hl)
        sbc a,d                         ; and the high byte
        jr c,next                       ; it is below low
        push hl
        ld hl,0
slack_now equ $ - 2
        cp h
        jr nz,compared
        ld a,b
        scf
        sbc a,l
compared:                               ; carry unless that is more than the slack
        pop hl
        jr nc,next
        push hl
        ld a,(hl)
        inc l
        ld l,(hl)
        ld h,a                          ; the entry
        call found_word
        pop hl
        jr next
        endp
