 org 32768
stuck: di
 halt
