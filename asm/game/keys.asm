; The keyboard. The ROM's interrupt reads it, and holds one key until the game is ready for it.

; A line of a table for `dispatch`. The last has the key OTHER_KEY.
on_key macro key, routine
        db key
        dw routine
        endm

OTHER_KEY       equ 0

; Destroys: HL
start_keys:
        ld hl,FLAGS
        set LETTER_MODE,(hl)
        ei
forget_key:
        ld hl,FLAGS
        res NEW_KEY,(hl)
        ret

; Out:      A = the key, a letter being in lower case
; Destroys: F, DE, HL
wait_key:
        call read_key
        jr z,wait_key
        ret

; Out:      zero if there is no new key; or else A = the key, a letter being in lower case
; Destroys: F, DE, HL
read_key: proc
        local done
        call stir_random
        ld hl,FLAGS
        bit NEW_KEY,(hl)
        ret z
        res NEW_KEY,(hl)
        ld a,(LAST_K)
        cp "A"
        jr c,done
        cp "Z" + 1
        jr nc,done
        add a,"a" - "A"
done:   or a
        ret
        endp

; In:       A = a key
; Out:      carry if it is a digit
is_digit:
        cp "0"
        ccf
        ret nc
        cp "9" + 1
        ret

; Jump to a key's routine, with the key still in A.
; In:       A = the key, HL = a table of on_key lines
dispatch: proc
        local found
        ld c,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        cp c
        jr z,found
        inc c
        dec c
        jr nz,dispatch
found:  ex de,hl
        jp (hl)
        endp

ignore_key:
        ret
