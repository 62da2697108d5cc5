; The work areas lie after the code and are not part of the image. The search writes
; each byte before it reads it.

; The pages must be aligned, so as many slots as fit fill the way up to them. The other slots
; follow the pages.
FIRST_SLOT      equ ($ + SLOT_SIZE - 1) / SLOT_SIZE * SLOT_SIZE
RECORDS         equ ($ + 255) / 256
MARKS           equ RECORDS + RECORD_PAGES
VARIABLES       equ MARKS + MARK_PAGES
LATER_SLOTS     equ VARIABLES + 1
solver_end      equ FIRST_SLOT + TRIPLES * SLOT_SIZE + (LATER_SLOTS - RECORDS) * 256

; The variables share a page, so that only the low byte of a pointer changes.
area    defl VARIABLES * 256

reserve macro name, bytes
name    equ area
area    defl area + bytes
        endm

; The game.
        reserve every_tile, 1
        reserve twins, 1                ; the tiles that equal the one before
        reserve gap, 2                  ; of the best answer so far

; The nodes. The game's window holds the values that are nearer than the best answer.
        reserve game_node, NODE_SIZE
        reserve inner_node, NODE_SIZE
        reserve four_node, NODE_SIZE
        reserve four_divisor, 2

; All that an answer needs to be published, and a copy of that for the best one.
answer  equ area
links   equ area
        reserve game_link, LINK_SIZE
        reserve inner_link, LINK_SIZE
        reserve four_link, LINK_SIZE
        reserve maker, 1                ; the tiles whose list is being read,
        reserve found_value, 3          ; and the value that was found there
ANSWER_SIZE equ area - answer
        reserve best_answer, ANSWER_SIZE

; The triples' lists.
        reserve large_end, 2            ; the high byte of the last large value
        reserve listed_end, 2

; The rest.
        reserve rest, 1
        reserve outside, 1              ; the tiles that are being taken off
        reserve core, 1                 ; the rest's tiles that reach furthest,
        reserve rest_ceiling, 3         ; their bound,
        reserve inner_ceiling, 3        ; and their bound together with the second part
        reserve rest_marks, 2           ; the bits of its triples, in each page of MARKS
        reserve divisor_limit, 2        ; see divisors.asm
        reserve least_divisor, 2
        reserve greatest_divisor, 2

; What the rest makes as two pairs.
        reserve paired_floor, 1
        reserve crossed, 3 * CROSSED_SIZE
        reserve paired_end, 2
        reserve paired_ceiling, 2

; Only a rest of four has paired lists, so the ten entries of a rest of five may run on into them.
FOUR_ENTRIES    equ 4 * ENTRY_SIZE + 1
PAIRED_SIZE     equ PAIRED_FORMS + LARGE_FORMS + 3      ; a byte ends one list, and a word the other
        reserve listed_triples, TRIPLES + 1     ; the representatives, and then a zero
        reserve first_marks, 2          ; ENTRY_MARKS of the first entry
        reserve rest_triples, FOUR_ENTRIES
        reserve paired_large, PAIRED_SIZE - 1
        reserve paired_small, 1         ; it grows down towards the large list
        if area > LATER_SLOTS * 256
        .error The variables overrun their page
        endif

; Publishing comes after the search, and uses the same bytes again.
area    defl rest_triples
        reserve next_step, 2
        reserve explained, 3            ; the value whose steps are being sought,
        reserve explained_set, 1        ; the tiles that make it,
        reserve explained_part, 1       ; the part of them that is being tried,
        reserve explained_operand, 2    ; and a value of that part
        reserve explain_stack, 2
