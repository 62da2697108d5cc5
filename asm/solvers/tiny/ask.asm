; Asks the rest for a value in its window. What is found is kept if it makes the best answer yet.

; In:       rest_low, A:HL = the window's high end; IX = the part's last slot,
;           D = its role, E = its join
; Destroys: every register but IX and IY
ask:    ld (rest_high),hl
        ld (rest_high + 2),a
ask_stored:                             ; the same, with rest_high already set
attempt_ask:                            ; the bench counts an operation here
        ld (ix + JOIN),e                ; so that the step can be played forward
        ld a,(rest_size)
        cp 2
        jr z,try_pairs                  ; two tiles need no node
        ld a,d                          ; the role, for adopt_question
        ld hl,0 - NODE_SIZE             ; make room on the stack
        add hl,sp
        ld sp,hl
        ex de,hl                        ; DE is that room
        ld hl,node                      ; and keep the node there
        ld bc,NODE_SIZE
        ldir
        call adopt_question             ; the rest becomes the node
        call try_parts                  ; and is split in its turn
        ld hl,0                         ; take the node back
        add hl,sp                       ; from the top of the stack
        ld de,node
        ld bc,NODE_SIZE
        ldir
        ld sp,hl                        ; which ldir has moved past it
        ret
