; Look a window up in what the rest's four tiles make as two pairs, and pass each value in
; it to `found`: the small ones and then the large ones, in the order of their lists.
; In:       A:DE = low, BC = slack
; Destroys: every register
look_up_paired: proc
        local floor_known, listed, large, spanned, next, near, compared
        or a
        ret nz                          ; two pairs make no long
        ld hl,(paired_ceiling)
        sbc hl,de                       ; the OR left no carry
        ret c                           ; low is out of their reach
        if OPT_PAIRED
        ld a,LARGE_VALUES               ; A = the floor that the window needs
        inc d
        dec d
        jr nz,floor_known               ; low is 256 or more
        ld a,MAX_TILE
        cp e                            ; carry if low is above 100
        sbc a,a
        and PAST_SMALL_FORMS            ; or else EVERY_VALUE
floor_known:
        ld hl,paired_floor
        cp (hl)                         ; against the floor that the lists have
        jr nc,listed                    ; the lists are good for this window
        ld (hl),a                       ; they are listed down to this one now
        endif
        call list_paired
listed: ld a,(rest)
        ld (maker),a                    ; for found
        ld a,d
        or a                            ; is low below 256?
        jr nz,large
        ld hl,paired_small
        call scan_small                 ; carry if the window goes on
        ret nc                          ; the window holds no large value

large:  ld hl,(paired_end)              ; just past the last entry
        ld (hl),d                       ; an entry that passes the test below ends the loop
        ld a,l
        ld (end_of_list),a              ; the list lies in one page
        ld a,e
        add a,c                         ; only for its carry
        ld a,b
        adc a,0                         ; how many high bytes the window spans, less one
        jr nc,spanned                   ; that fits in a byte
        dec a                           ; all of them
spanned:
        ld (slack_now),bc               ; BC is needed below
        cpl                             ; 255 - the span
        ld c,a                          ; adding C to anything more gives a carry
        ld hl,paired_large - 2          ; the entry before the first
next:   rept 2
        inc l
        inc l
        ld a,(hl)                       ; an entry's high byte
        sub d                           ; one below low's wraps, and mostly fails
        add a,c                         ; carry if it lies outside the span
        jr nc,near                      ; a closer look is needed
        endm
        jp next
near:   ld a,l                          ; is this the entry that was added?
        cp 0
end_of_list equ $ - 1
        ret z                           ; the end of the list
        inc l
        ld a,(hl)                       ; the entry's low byte
        dec l
        sub e
        ld b,a                          ; the low byte of how far it lies above low,
        ld a,(hl)
        sbc a,d                         ; and the high byte
        jr c,next                       ; it is below low
        push hl                         ; the place in the list
        ld hl,0                         ; HL = the slack
slack_now equ $ - 2
        cp h                            ; the high bytes,
        jr nz,compared
        ld a,b
        scf
        sbc a,l                         ; or else the low bytes
compared:                               ; carry unless that is more than the slack
        pop hl
        jr nc,next                      ; it is above high
        push hl                         ; the place in the list
        ld a,(hl)                       ; the high byte
        inc l
        ld l,(hl)
        ld h,a                          ; the entry
        call found_word
        pop hl
        jr next
        endp
