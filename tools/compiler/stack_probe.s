# Windows grows a stack a page at a time, so a function with a large frame first has its pages
# touched. This is all that a module needs of Zig's runtime library, which has 60 kB.
# The frame's size is in rax, and every register must stay as it is.
	.text
	.globl ___chkstk_ms
___chkstk_ms:
	push %rcx
	push %rdx
	lea 24(%rsp), %rcx  # The caller's stack pointer.
	mov %rcx, %rdx
	sub %rax, %rdx  # Where its frame will end.
1:	sub $4096, %rcx
	cmp %rdx, %rcx
	cmovb %rdx, %rcx
	testb $0, (%rcx)
	cmp %rdx, %rcx
	jne 1b
	pop %rdx
	pop %rcx
	ret
