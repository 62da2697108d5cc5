; The parameter block that every solver starts with: see asm/solvers/parameter-block.md.
; Callers rely on these offsets, so a later version may only add to the end.

        include "block_layout.asm"

solver:         jp solve
block_version:  db BLOCK_FORMAT

; In. The solver leaves these as they are.
block_count:    db 0
block_tiles:    ds MAX_TILES
block_target:   dw 0
block_limit:    dw 0                    ; frames; 0 for no limit

; Out.
block_status:   db 0
block_length:   db 0                    ; steps in the answer
block_value:    ds NUMBER_SIZE          ; 0 when there is no answer
block_steps:    ds MAX_STEPS * STEP_SIZE
block_end:
