// The host reads a buffer.
passes: unread-shared

EntryPoint GLCompute @main "main"
@tile: ptr<StorageBuffer, array<u32, 64>> = Variable StorageBuffer

fn @main(%i: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @tile %i
    Store %p %i
    Return
}
---
unchanged
