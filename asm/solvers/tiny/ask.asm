; Asks the rest for a value in its window. What is found is kept if it makes the best answer yet.

; In:       rest_low, A:HL = the window's high end; IX = the part's last slot,
;           D = its role, E = its join
; Destroys: every register but IX and IY
ask:    ld (rest_high),hl
        ld (rest_high + 2),a
        ld bc,(rest_low)
        or a
        sbc hl,bc                       ; the high end less the low end
        ld hl,rest_low + 2
        sbc a,(hl)
        ret c                           ; the window is empty
attempt_ask:                            ; the bench counts an operation here
        ld (ix + JOIN),e                ; so that the step can be played forward
        ld a,(rest_size)
        cp 2
        jr z,try_pairs                  ; two tiles need no node
        ld a,d                          ; the role, for adopt_question
        ld hl,node + NODE_SIZE          ; keep the node on the stack
        ld b,NODE_SIZE / 2              ; two bytes at a time, from its end
save_node:
        dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        push de
        djnz save_node
        call adopt_question             ; the rest becomes the node
        call try_parts                  ; and is split in its turn
        ld hl,node                      ; take the node back, from its start
        ld b,NODE_SIZE / 2
restore_node:
        pop de
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        djnz restore_node
        ret
