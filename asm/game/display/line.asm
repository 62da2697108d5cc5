; A line of text is put together here, and then shown in a field. BLUE to WHITE, as characters,
; change the ink and take no room.

LINE_SIZE       equ 80

; Destroys: AF
new_line:
        xor a
        ld (line),a
        ld (line_length),a
        ld (line_width),a
        ret

; In:       A = a character or an ink
; Destroys: F
add_character: proc
        local store
        push de
        push hl
        cp FIRST_CHARACTER
        jr c,store
        ld hl,line_width
        inc (hl)
store:  ld hl,line_length
        ld e,(hl)
        inc (hl)
        ld d,0
        ld hl,line
        add hl,de
        ld (hl),a
        inc hl
        ld (hl),d
        pop hl
        pop de
        ret
        endp

; In:       HL = a string that ends with 0; DE stands in for its first #, and BC for its second
; Destroys: AF, DE, HL
add_string: proc
        local number
        ld a,(hl)
        inc hl
        or a
        ret z
        cp "#"
        jr z,number
        call add_character
        jr add_string
number: push hl
        ex de,hl
        call add_word
        pop hl
        ld d,b
        ld e,c
        jr add_string
        endp

; In:       HL = a number for add_word, DE:HL for add_long
; Destroys: AF, DE, HL
add_word:
        ld de,0
add_long: proc
        local next_bit, too_small
        push bc
        ld b,32
        xor a
next_bit:
        add hl,hl
        rl e
        rl d
        rla
        cp 10
        jr c,too_small
        sub 10
        inc l
too_small:
        djnz next_bit
        pop bc
        push af                         ; the last digit waits for those before it
        ld a,h
        or l
        or d
        or e
        call nz,add_long
        pop af
        add a,"0"
        jr add_character
        endp

; Make the line a number, or nothing if that is 0.
; In:       HL = the number
; Destroys: AF, DE, HL
number_line:
        call new_line
        ld a,h
        or l
        ret z
        jr add_word

; Fill a row with the line, centred, or with nothing.
; In:       B = the row, A = the colour to start with
; Out:      B = the next row
; Destroys: AF, C, DE, HL
blank_row:
        push af
        call new_line
        pop af
show_row:
        ld c,0
        ld e,COLUMNS
        ; and on into show_centred

; Fill a field with the line, which is cut if it is too long.
; In:       B, C = the field's first cell, E = its width, A = the colour to start with
; Out:      B = the next row
; Destroys: AF, D, HL
show_centred:
        call spare_room
        srl d
        jr show_field
show_right:
        call spare_room
        jr show_field
show_left:
        ld (colour),a
        ld d,0
show_field: proc                        ; in (colour), with D spaces before the line
        local next_cell, next_character, space, draw
        push bc
        push de
        ld hl,line
next_cell:
        ld a,d
        or a
        jr z,next_character
        dec d
space:  ld a," "
draw:   call draw_character
        dec e
        jr nz,next_cell
        pop de
        pop bc
        inc b
        ret
next_character:
        ld a,(hl)
        or a
        jr z,space
        inc hl
        cp FIRST_CHARACTER
        jr nc,draw
        ld d,a
        ld a,(colour)
        and 255 - INK_BITS
        or d
        ld (colour),a
        ld d,0
        jr next_character
        endp

; In:       E = a field's width, A = its colour, which becomes (colour)
; Out:      D = the cells that the line leaves empty
; Destroys: AF, HL
spare_room:
        ld (colour),a
        ld a,e
        ld hl,line_width
        sub (hl)
        ld d,a
        ret nc
        ld d,0
        ret

line_length:    db 0
line_width:     db 0
line:           ds LINE_SIZE
