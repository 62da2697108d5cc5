; The step that the player is typing. Only digits that lead to a free number are taken.
;
; Each key's routine gives carry if it refuses the key, and then HL = a phrase that says why.
; They may destroy AF, BC, DE, HL and IX.

; In:       A = a key
; Out:      carry if it is refused, and HL = a phrase that says why
edit_step: proc
        local keys
        call is_digit
        jr c,type_digit
        ld hl,keys
        jp dispatch

; An operator's key also works without SYMBOL SHIFT.
keys:   on_key "+", type_operator
        on_key "-", type_operator
        on_key "*", type_operator
        on_key "/", type_operator
        on_key "k", type_plus
        on_key "j", type_minus
        on_key "b", type_times
        on_key "x", type_times
        on_key "v", type_divide
        on_key ENTER, end_step
        on_key "=", end_step
        on_key "l", end_step
        on_key DELETE, rub_out
        on_key "z", undo
        on_key OTHER_KEY, accept
        endp

; In:       A = the digit
type_digit:
        ld hl,typed_length
        ld c,(hl)
        ld b,0
        ld hl,typed
        add hl,bc
        ld (hl),a
        inc c
        ld hl,typed
        call find_number
        ld a,c
        jr nc,cut_typed
        dec a
        call cut_typed
refuse_number:
        ld hl,absent_words
        scf
        ret

; In:       A = how many of the typed digits to keep
; Out:      no carry
cut_typed:
        ld (typed_length),a
        ld c,a
        ld b,0
        ld hl,typed
        add hl,bc
        ld (hl),b
accept: or a
        ret

type_plus:
        ld a,"+"
        jr type_operator
type_minus:
        ld a,"-"
        jr type_operator
type_times:
        ld a,"*"
        jr type_operator
type_divide:
        ld a,"/"
        ; and on into type_operator

; As on a calculator, an operator ends any step before it, and goes on from the last result.
; In:       A = the operator
type_operator: proc
        local choose_first, no_first, last_result, hold
        push af
        call choose_first
        pop bc
        ret c
        ld a,b
        ld (operator),a
        ret

choose_first:
        ld a,(operator)
        or a
        ld a,(typed_length)
        jr z,no_first
        or a
        ret z                           ; only the operator changes
        call end_step
        ret c
        jr last_result
no_first:
        or a
        jr z,last_result
        call find_typed
        ret c
        jr hold
last_result:
        ld a,(step_count)
        or a
        jr z,refuse_empty
        add a,MAX_TILES - 1
        call slot_address
hold:   ld (first_slot),ix
        call spend
        xor a
        jr cut_typed
        endp

end_step:
        ld a,(typed_length)
        or a
        jr z,refuse_empty
        ld a,(operator)
        or a
        ld hl,operator_words
        scf
        ret z
        call find_typed
        ret c
        push ix
        pop de
        ld hl,(first_slot)
        ld a,(operator)
        call make_step
        jr nc,clear_entry
        push hl
        xor a
        call cut_typed                  ; to make way for another second number
        pop hl
        scf
        ret

refuse_empty:
        ld hl,number_words
        scf
        ret

; Out:      IX = the slot of the typed number, or a refusal
find_typed:
        ld a,(typed_length)
        ld c,a
        inc c
        ld hl,typed
        call find_number
        ret nc
        jp refuse_number

; Take back a digit, or the operator, or else a whole step.
rub_out: proc
        local count
        ld a,(typed_length)
        sub 1
        jp nc,cut_typed
        ld a,(operator)
        or a
        jr z,undo
        call clear_entry
        ld ix,(first_slot)
        call slot_digits
        ld de,typed
        ld b,-1
count:  inc b
        ld a,(hl)
        ld (de),a
        inc hl
        inc de
        or a
        jr nz,count
        ld a,b
        jp cut_typed
        endp

; Take back all that is typed, or else the last step.
undo:   ld a,(typed_length)
        ld hl,operator
        or (hl)
        jr nz,clear_entry
        ld a,(step_count)
        sub 1
        ld hl,no_undo_words
        ret c
        ld (step_count),a
clear_entry:
        call release_numbers
        xor a
        ld (operator),a
        jp cut_typed

; Make the line the step so far, with a cursor.
; Destroys: AF, DE, HL, IX
entry_line: proc
        local digits
        call new_line
        ld a,(operator)
        or a
        jr z,digits
        ld ix,(first_slot)
        call slot_digits
        call add_string
        ld a," "
        call add_character
        ld a,(operator)
        call add_character
        ld a," "
        call add_character
digits: ld hl,typed
        call add_string
        ld a,"_"
        jp add_character
        endp

first_slot:     dw 0
operator:       db 0                    ; 0 until the first number is chosen
typed_length:   db 0
typed:          ds MAX_DIGITS + 1
