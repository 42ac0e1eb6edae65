<!-- A shell, and plain logic on a second pair of files whose words are wider than its items. -->
<manifest version="1">
  <shell/>
  <plain-kernel name="loopback_u8" write-file="../1/xillybus_write_32" read-file="../1/xillybus_read_32"
                input-bytes="1" output-bytes="1"/>
</manifest>
