<?xml version="1.0" encoding="UTF-8"?>
<!-- Logic that adds each 32-bit word to itself on its way from one FIFO to the other. -->
<manifest version="1">
  <plain-kernel name="double_u32" write-file="xillybus_write_32" read-file="xillybus_read_32" word-bytes="4"
                input-bytes="4" output-bytes="4" input-type="uint*" output-type="uint*"
                test-input="01020384" test-output="02040608" hash="1:ad8b4d913d42b69277c489b66e1d8df6"/>
</manifest>
