; The values that a triple makes. Its slot, which records.asm lays out, has two lists.
;
;   small   The values below 256. The list runs down from the end of the slot, and ends
;           in a zero.
;   large   The words below HUGE in rising order, and then HUGE itself.
;
; Only the product of all three tiles can be huge. It is then in no list, but is the
; triple's bound. There are 32 forms, of which 17 can be large, so a slot cannot overflow.
;
; Every value, however large, sets the triple's bit at its low byte in a page of MARKS. The
; last four triples share the bits of the first four. So a mark only means "perhaps".
;
; While triples are being listed, H' is the page of marks and C' the bit, and DE' is the
; end of the small list.

HUGE            equ 32768
LARGEST_HUGE_QUOTIENT equ 30            ; three tiles over a huge value make no more
MARK_PAGES      equ 2

; In:       A and B = two bytes
; Out:      A = their difference
; Destroys: F
difference_of_bytes macro
        local positive
        sub b                           ; carry if B is the larger
        jr nc,positive
        neg                             ; B was the larger
positive:
        endm

; Mark a value as the triple's.
; In:       the listing registers in use, A = the value's low byte
; Destroys: AF, L
mark macro
        ld l,a                          ; HL = its marks
        ld a,(hl)
        or c                            ; the triple's bit
        ld (hl),a
        endm

; Make ready to list the first triple.
; Destroys: AF, B, HL, C', H'
clear_lists: proc
        local clear
        xor a
        ld hl,MARKS * 256
        ld b,MARK_PAGES                 ; pages to go
clear:  rept 8
        ld (hl),a                       ; no triple makes this value yet
        inc l
        endm
        jp nz,clear                     ; until the page is done
        inc h                           ; the next page
        djnz clear
        ld hl,listed_triples
        ld (listed_end),hl              ; where the next triple goes
        ld (hl),a                       ; the list is empty
        ld hl,FIRST_SLOT + LARGE_LIST - SLOT_SIZE
        ld (slot),hl                    ; the slot before the first
        exx
        ld h,MARKS + 1                  ; and the bit before the first
        ld c,128                        ; which rotates into bit 0 of the first page
        exx
        ret
        endp

; Work out a triple's bound, list its values, and look the game's window up in them.
; In:       A = the triple
; Destroys: every register but the listing ones
list_triple: proc
        local same_page, slot_known, first_page, next_tile, listed
        ld (rest),a                     ; for list_with_tile
        call find_bound                 ; every triple needs one, listed or not
        ld a,(rest)
        call missing_twins              ; B = the triple
        ret nz                          ; only its representative is ever read
        ld hl,(listed_end)
        ld (hl),b                       ; add it to listed_triples
        inc hl
        ld (hl),a                       ; the zero at the end
        ld (listed_end),hl

        exx
        ld b,h                          ; B = the page of marks, while HL is busy
        rlc c                           ; the next bit,
        jr nc,same_page                 ; it is in the same page
        ld a,b
        xor MARKS xor (MARKS + 1)       ; which may be in the other page
        ld b,a
same_page:
        ld hl,(slot)
        ld de,SLOT_SIZE
        add hl,de                       ; the next slot
        ld a,h
        cp RECORDS                      ; has it come up to the pages?
        jr nz,slot_known
        ld h,LATER_SLOTS                ; then it goes after them
slot_known:
        ld (slot),hl                    ; for look_up
        ld (large_end),hl               ; the large list is empty
        ld (hl),d                       ; LARGE_LIST starts with a zero
        ex de,hl                        ; DE = the slot
        ld a,(rest)
        ld l,a
        point_at SLOT_HIGH              ; the record leads to the slot
        ld (hl),d
        seek SLOT_HIGH, SLOT_LOW
        ld (hl),e
        seek SLOT_LOW, TRIPLE_MARKS + 1
        ld (hl),0
        dec l
        ld (hl),0                       ; neither page has its bit,
        ld a,b
        cp MARKS
        jr z,first_page
        inc l
first_page:
        ld (hl),c                       ; but for its own
        ex de,hl                        ; HL = the slot
        seek LARGE_LIST, MARK_BIT
        ld (hl),c                       ; where its small values are marked
        seek MARK_BIT, MARK_PAGE
        ld (hl),b                       ; their page
        seek MARK_PAGE, SLOT_SET
        ld a,(rest)
        ld (hl),a                       ; and the slot back to the record
        ld de,SMALL_LIST - SLOT_SET
        add hl,de                       ; the slot's last byte
        ex de,hl                        ; DE = the small list, so far empty
        ld h,b                          ; H = the page of marks
        exx

        distinct_tiles
next_tile:                              ; A = the tiles that have not had their turn
        take_first
        push af                         ; and Z if there are none
        call list_with_tile             ; B = this tile
        pop af
        jr nz,next_tile

        ld a,(rest)
        call take_last                  ; B = the smallest tile, A = the others
        ld l,a
        point_at PAIR_SUM
        ld a,(hl)                       ; the sum of the larger two
        ld l,b
        point_at TILE_VALUE
        ld b,(hl)                       ; the smallest tile
        add a,b                         ; carry past 255
        ld l,a
        ld h,0
        rl h                            ; HL = the sum of all three
        call list_word
        ld a,(rest)
        call load_bound                 ; C:DE = its bound
        ld hl,(large_end)
        ld a,(hl)                       ; the high byte of the greatest value so far
        inc a                           ; above it
        ld hl,(slot)
        seek LARGE_LIST, OTHERS_ABOVE
        ld (hl),a                       ; the outline
        seek OTHERS_ABOVE, PRODUCT_BYTE
        ld (hl),d                       ; the bound's high byte
        dec b                           ; zero if the smallest tile is 1
        jr z,listed                     ; with a 1, the product is idle
        ld h,d                          ; otherwise it is the bound
        ld l,e
        ld a,h
        and high HUGE
        or c                            ; zero if it is below HUGE
        call z,list_word                ; unless it is huge
        ld a,e                          ; its low byte
        exx
        mark                            ; it is marked either way
        exx
listed: exx
        xor a                           ; a zero
        ld (de),a                       ; end the small list
        exx
        ld hl,(large_end)
        inc l
        ld (hl),a                       ; and the large one
        inc l
        ld (hl),high HUGE               ; HUGE, as its last entry
        check_clock
        load_window game_node
        jp look_up                      ; the answers of three tiles
        endp

; List what one tile of the triple makes with the other two, x and y. A form that is left
; out here comes up in another tile's turn.
; In:       B = the tile's bit
; Destroys: AF, BC, DE, HL
list_with_tile: proc
        local no_quotient, subtracted
        ld a,(rest)
        xor b                           ; the other two tiles
        ld c,a                          ; the pair
        push bc                         ; the tile's bit, and the pair
        ld l,b
        point_at TILE_VALUE
        ld b,(hl)                       ; B = the tile from here on
        ld l,c
        point_at PAIR_SUM
        ld e,(hl)                       ; E = x + y
        seek PAIR_SUM, PAIR_DIFFERENCE
        ld d,(hl)                       ; D = x - y
        push hl                         ; the pair's record
        ld a,e                          ; x + y
        difference_of_bytes
        call list_small                 ; x + y - tile
        ld a,e                          ; x + y
        call ratio_of_bytes
        call nc,list_low_byte           ; (x + y) / tile
        ld a,d                          ; x - y
        call ratio_of_bytes
        call nc,list_low_byte           ; (x - y) / tile
        pop hl
        seek PAIR_DIFFERENCE, PAIR_QUOTIENT
        ld a,(hl)                       ; x / y
        or a
        jr z,no_quotient                ; it is not whole
        add a,b
        call list_small                 ; x / y + tile
        ld a,(hl)                       ; x / y again
        difference_of_bytes
        call list_small                 ; x / y - tile
no_quotient:
        seek PAIR_QUOTIENT, PRODUCT_LOW
        ld e,(hl)
        seek PRODUCT_LOW, PRODUCT_HIGH
        ld d,(hl)                       ; DE = x * y
        call ratio
        call nc,list_word               ; x * y / tile
        ld h,d
        ld a,e
        sub b                           ; the low byte of x * y - tile
        jr nc,subtracted                ; no borrow
        dec h                           ; the borrow
        jp p,subtracted                 ; the product had a high byte
        inc h                           ; the tile is the larger
        neg                             ; so the difference is tile - x * y
subtracted:
        ld l,a
        call list_word                  ; x * y - tile
        ld l,b
        ld h,0                          ; HL = the tile
        add hl,de
        call list_word                  ; x * y + tile

        pop de                          ; D = the tile's bit, E = the pair
        ld a,e                          ; the pair
        take_first                      ; B = x's bit, A = y's
        or d
        ld l,a                          ; the tile and y, as a pair
        ld a,b
        or d                            ; the tile and x
        load_product
        ld b,d
        ld c,e                          ; BC = tile * y
        ld l,a
        load_product                    ; DE = tile * x, which is no smaller
        ld h,d                          ; HL = tile * x
        ld l,e
        sbc hl,bc                       ; the OR left no carry
        call list_word                  ; tile * (x - y), with no multiplication
        ex de,hl                        ; tile * x again
        add hl,bc                       ; tile * (x + y)
        endp                            ; on into list_word

; In:       HL = a value below HUGE; a zero is passed over
; Destroys: AF, HL
list_word:
        ld a,h                          ; its high byte
        or a
        jr nz,list_large                ; or else on into list_low_byte

; In:       L = a value; a zero is passed over
; Destroys: AF
list_low_byte:
        ld a,l                          ; on into list_small

; In:       A = a value; a zero is passed over
; Destroys: AF
list_small:
        or a
        ret z                           ; a zero would end the list
        exx                             ; the listing registers
        ld (de),a                       ; append it
        dec e                           ; the list grows downward
        mark
        exx
        ret

; Insert a value into the large list, by moving each greater one up.
; In:       HL = the value, from 256 to below HUGE
; Destroys: AF, HL
list_large: proc
        local move_up, compare, place
        ld a,l
        exx                             ; the listing registers
        mark
        exx
        push de
        ex de,hl                        ; DE = the value
        ld hl,large_end                 ; the list grows by a word
        ld a,(hl)                       ; the old end's low byte
        inc (hl)
        inc (hl)
        inc hl
        ld h,(hl)                       ; its page
        ld l,a                          ; HL = the high byte of the last entry
        ld a,d
        cp (hl)                         ; compare the high bytes
        jr c,move_up                    ; the last entry is greater
        jr nz,place                     ; the usual case: it is the greatest so far
compare:                                ; the high bytes are equal
        dec l
        ld a,e
        cp (hl)                         ; so compare the low bytes
        inc hl                          ; back to the high byte, keeping the carry
        jr nc,place                     ; the entry is no greater
move_up:
        push bc                         ; the caller's tile or product
        ld b,(hl)                       ; its high byte
        dec l
        ld c,(hl)                       ; BC = the entry
        inc l
        inc l
        ld (hl),c                       ; one word further on
        inc l
        ld (hl),b                       ; and so the high byte
        pop bc
        step_by l, 0 - 4                ; the high byte of the entry before
        ld a,d
        cp (hl)                         ; the zero at LARGE_LIST stops any value
        jr c,move_up                    ; this entry is greater too
        jr z,compare                    ; its low byte decides
place:  inc l                           ; the value goes after this entry
        ld (hl),e                       ; the low byte,
        inc l
        ld (hl),d                       ; and the high byte
        pop de
        ret
        endp
