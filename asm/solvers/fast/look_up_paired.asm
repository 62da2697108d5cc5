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
        inc l
        ld (hl),e                       ; a low byte that passes the test below ends the loop
        ld a,l
        ld (end_of_list),a              ; the list lies in one page
        ld (slack_now),bc               ; BC is needed below
        ld a,c
        cpl                             ; 255 - the slack
        inc b
        dec b
        jr z,spanned
        xor a                           ; from 256 up, any low byte will do
spanned:
        ld c,a                          ; adding C to anything more gives a carry
        ld hl,paired_large - 1          ; the low byte of the entry before the first
next:   rept 3
        inc l
        inc l
        ld a,(hl)                       ; an entry's low byte
        sub e                           ; how far it lies above low's
        add a,c                         ; carry if that is more than the slack
        jr nc,near                      ; a closer look is needed
        endm
        jp next
near:   ld a,l                          ; is this the entry that was added?
        cp 0
end_of_list equ $ - 1
        ret z                           ; the end of the list
        ld a,(hl)
        sub e
        ld b,a                          ; the low byte of how far it lies above low,
        dec l
        ld a,(hl)
        inc hl                          ; keeping the borrow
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
        ld a,(hl)                       ; the low byte
        dec l
        ld h,(hl)
        ld l,a                          ; the entry
        call found_word
        pop hl
        jr next
        endp
