; Look a window up in a triple's lists, and pass each value in it to `found`: the small
; ones in the order of their list, and then the others from the smallest up.

MOST_MARKS      equ 32                  ; a wider window is quicker to find in the list
MOST_SHARED_MARKS equ 8                 ; a wider one has a mark of most triples

; Test a window against a product by their high bytes alone, with a tile to spare each way.
; In:       HL = the address of the product's, D = low's, B = the slack's
; Out:      carry if the window may hold the product
; Destroys: AF
near_product macro
        local near
        ld a,(hl)
        sub d                           ; how far it lies above low: -1 to B + 2 will do
        inc a
        sub 4                           ; carry for -1 to 2
        jr c,near
        cp b                            ; carry for the others up to B + 2
near:
        endm

; Look a window up in each triple of the rest. The marks of a narrow window are read once
; for them all, and mostly rule out every one.
; In:       A:DE = low, BC = slack
; Destroys: AF, AF', HL, IX, BC', DE', HL'
look_up_triples: proc
        local next_mark, gathered, from_first, next, marked, wide, next_wide
        need_reach rest_ceiling
        ld (low_top),a                  ; each triple needs it again
        ld a,c
        and 256 - MOST_SHARED_MARKS     ; zero if the slack is below that
        or b
        jr nz,wide                      ; the marks would rule out too few
        ld a,e
        exx                             ; the window waits in the other bank
        ld l,a
        ld h,MARKS                      ; HL = low's marks
        ld e,(hl)
        inc h
        ld d,(hl)                       ; E and D = the window's marks in the two pages
        exx
        ld a,c
        exx
        or a
        jr z,gathered                   ; the window is one value
        ld b,a                          ; B = the values to go
next_mark:
        inc l                           ; the low byte may wrap
        dec h
        ld a,(hl)
        or e                            ; add its marks in the first page,
        ld e,a
        inc h
        ld a,(hl)
        or d                            ; and in the second
        ld d,a
        djnz next_mark
gathered:
        ld hl,(rest_marks)
        ld a,e
        and l                           ; has the rest a triple among them,
        jr nz,from_first
        ld a,d
        and h                           ; in either page?
        jr nz,from_first
        exx
        ret

from_first:
        ld bc,ENTRY_SIZE - 1            ; from an entry's second byte of marks to the next's first
        ld hl,first_marks - (ENTRY_SIZE - 1)
next:   add hl,bc                       ; the next entry
        ld a,(hl)
        inc l
        and e                           ; is its triple marked in the first page,
        jr nz,marked
        ld a,(hl)
        and d                           ; or in the second?
        jp z,next
marked: step_by l, ENTRY_SLOT_LOW - (ENTRY_MARKS + 1)
        ld a,(hl)
        exx
        ld l,a
        exx
        seek ENTRY_SLOT_LOW, ENTRY_SLOT_HIGH
        ld a,(hl)
        step_by l, ENTRY_MARKS + 1 - ENTRY_SLOT_HIGH
        exx                             ; the window again
        or a
        ret z                           ; the zero at the end
        ld h,a                          ; HL = the triple's slot
        ld a,0                          ; low's top byte
low_top equ $ - 1
        call look_up_slot               ; which keeps DE and BC
        exx
        jp next

wide:   ld hl,rest_triples              ; the first entry
        ld a,(hl)                       ; its ENTRY_SLOT_HIGH
next_wide:
        seek ENTRY_SLOT_HIGH, ENTRY_SLOT_LOW
        push hl                         ; the place in the entries
        ld l,(hl)
        ld h,a                          ; the triple's slot
        ld a,(low_top)
        call look_up_slot
        pop hl
        ld a,l
        add a,ENTRY_SIZE - ENTRY_SLOT_LOW
        ld l,a                          ; the next entry
        ld a,(hl)
        or a
        jp nz,next_wide                 ; a zero ends them
        ret
        endp

; Look a window up in the triple whose slot is in `slot`. For one value, its mark mostly decides.
; In:       A:DE = low, BC = slack
; Destroys: AF, AF', HL, IX
look_up:
        ld h,a                          ; H keeps low's top byte
        ld a,b
        or c                            ; is there any slack?
        ld a,h
        jr nz,look_up_in_lists
        ex af,af'
        ld hl,(slot)
        seek LARGE_LIST, MARK_BIT
        ld a,(hl)                       ; the triple's bit
        seek MARK_BIT, MARK_PAGE
        ld h,(hl)
        ld l,e                          ; HL = the value's marks
        and (hl)
        ret z                           ; the triple does not make it
        ex af,af'                       ; the top byte again
look_up_in_lists:
        ld hl,0                         ; on into look_up_slot
slot    equ $ - 2                       ; of the triple that is being listed or asked

; In:       HL = a slot, A:DE = low, BC = slack
; Destroys: AF, AF', HL, IX
look_up_slot: proc
        local from_start, skip, past_others, only_product, small, next_mark, marked
        seek LARGE_LIST, OTHERS_ABOVE
        or a
        jr nz,only_product              ; low has a top byte
        or d                            ; A = low's high byte
        jr z,small                      ; low is below 256
        cp (hl)                         ; against the outline
        jr nc,past_others               ; low is above all the values but the product
from_start:                             ; A = low's high byte
        seek OTHERS_ABOVE, LARGE_LIST
        dec a                           ; so that the loop stops at an equal one
skip:   inc l                           ; pass the entries whose high byte is below it
        inc l
        cp (hl)                         ; no carry while the entry's is lower
        jp nc,skip
        ld a,e
        add a,c                         ; the low byte of high, only for its carry
        ld a,d
        adc a,b                         ; the high byte of high
        jr c,scan_large                 ; high is past 16 bits
        cp (hl)                         ; against the entry's
        ret c                           ; the usual case: the next entry is above the window
        jp scan_large                   ; the high bytes leave it open

past_others:
        xor a                           ; low's top byte
only_product:
        ex af,af'                       ; keep Z, which says that it is zero
        seek OTHERS_ABOVE, PRODUCT_BYTE
        near_product
        ret nc                          ; the window lies between, or above, the values
        ex af,af'                       ; low's top byte and its flags
        jr nz,offer_product             ; low has a top byte,
        or d                            ; the sign shows bit 15
        jp m,offer_product              ; or is HUGE without one
        seek PRODUCT_BYTE, OTHERS_ABOVE
        jr from_start                   ; the product may be in the list

small:  ld a,c
        and 256 - MOST_MARKS            ; zero if the slack is below MOST_MARKS
        or b
        jr nz,marked                    ; too wide for the marks
        push bc                         ; the slack
        push hl                         ; the slot
        ld b,c
        inc b                           ; how many values the window holds
        seek OTHERS_ABOVE, MARK_BIT
        ld c,(hl)                       ; the triple's bit
        seek MARK_BIT, MARK_PAGE
        ld h,(hl)                       ; its page
        ld l,e                          ; HL = low's marks
next_mark:
        or (hl)                         ; past 255 the low byte wraps
        inc l                           ; A gathers the marks of each value
        djnz next_mark
        and c                           ; only this triple's
        pop hl
        pop bc
        ret z                           ; the triple makes none of them
marked: push hl                         ; the slot
        call set_maker                  ; for found
        seek_in_slot SMALL_LIST
        call scan_small                 ; carry if the window goes on
        pop hl
        ret nc                          ; the window holds no large value
        seek OTHERS_ABOVE, LARGE_LIST + 2       ; the high byte of the first entry
        endp                            ; on into scan_large

; In:       HL = the high byte of an entry in a large list, DE = low, below HUGE; BC = slack
; Destroys: AF, HL, IX
scan_large: proc
        local in_window, next
        dec l                           ; to the entry's low byte
        ld a,(hl)
        sub e                           ; only for the borrow
        inc l
        ld a,(hl)
        sbc a,d                         ; the high byte of how far it lies above low
        jr c,next                       ; it is below low
        cp b                            ; compare it with the slack's
        jr c,in_window                  ; less than the slack's
        ret nz                          ; above high, as all the later ones are
        dec l
        ld a,(hl)
        sub e                           ; the low byte of how far
        inc l
        scf
        sbc a,c                         ; carry if it is no more than the slack's
        ret nc                          ; likewise
in_window:
        bit 7,(hl)                      ; set for HUGE
        jr nz,offer_product             ; HUGE ends the list
        push hl                         ; the place in the list
        call set_maker                  ; for found
        pop hl
        push hl
        ld a,(hl)                       ; the high byte
        dec l
        ld l,(hl)
        ld h,a                          ; the entry
        call found_word
        pop hl
next:   inc l                           ; on to the next entry's high byte
        inc l
        jp scan_large
        endp

; Offer the triple's product if it is huge. If it is not in the window, `found` finds out.
; In:       HL = anywhere in the triple's slot
; Destroys: AF, HL, IX
offer_product:
        push de                         ; the window
        push bc
        call set_maker                  ; A = the triple
        call load_bound                 ; C:DE = its product
        ld a,d
        and high HUGE
        or c                            ; zero if it is below HUGE
        call nz,found                   ; a smaller bound is listed, or is no value at all
        pop bc
        pop de
        ret

; In:       HL = anywhere in a slot
; Out:      A = maker = its triple; HL = the address of SLOT_SET
; Destroys: F
set_maker:
        seek_in_slot SLOT_SET
        ld a,(hl)                       ; the triple
        ld (maker),a
        ret

; Offer each value of a small list that lies in the window.
; In:       HL = the list, E = low, BC = slack, maker = the tiles that make its values
; Out:      carry if the window goes on past 255
; Destroys: AF, HL, IX
scan_small: proc
        local ends_here, next, ended
        push bc                         ; the slack
        ld a,c
        add a,e                         ; high's low byte
        ld c,a
        ld a,b
        adc a,255                       ; carry unless its high byte is zero
        push af                         ; that carry, for the caller
        jr nc,ends_here
        ld c,255                        ; the small values end there
ends_here:
        ld a,c
        sub e                           ; high - low
        inc a
        ld c,a                          ; how many small values the window holds
next:   ld a,(hl)                       ; a value of the list
        or a
        jr z,ended                      ; the zero at the end
        dec hl                          ; the list runs downward
        sub e                           ; a value below low wraps, and fails as well
        cp c                            ; carry if it is in the window
        jp nc,next
        add a,e                         ; the value again
        push hl                         ; the place in the list
        ld l,a
        ld h,0                          ; HL = the value
        call found_word
        pop hl
        jr next
ended:  pop af                          ; the carry
        pop bc
        ret
        endp
