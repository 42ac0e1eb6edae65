<?xml version="1.0" encoding="UTF-8"?>
<!-- The stock Xillinux bitstream, which returns what it is sent. -->
<manifest version="1">
  <plain-kernel name="loopback_u32" write-file="xillybus_write_32" read-file="xillybus_read_32" word-bytes="4"
                input-bytes="4" output-bytes="4" input-type="uint*" output-type="uint*"
                test-input="01020384" test-output="01020384"/>
  <plain-kernel name="loopback_u8" write-file="xillybus_write_8" read-file="xillybus_read_8" word-bytes="1"
                input-bytes="1" output-bytes="1" input-type="uchar*" output-type="uchar*"
                test-input="5a" test-output="5a"/>
</manifest>
