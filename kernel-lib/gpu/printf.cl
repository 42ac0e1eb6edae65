// printf copies all that the host needs into a record, which the host prints when the launch has ended.

#include "../../lib/binary/printf_buffer.h"
#include "builtin.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// As in lib/binary/printf_abi.hpp.
enum { end, integer, floating, pointer };
typedef struct {
  uchar kind, bits, count;
} Shape;

__attribute__((const)) global struct PrintfBuffer* __tandem_printf_buffer(void);

// Appends bytes to a record. With no place for them, it only counts.
typedef struct {
  global uchar* start;
  ulong bytes;
} Writer;

HELPER void put(private Writer* writer, uchar byte) {
  if (writer->start) writer->start[writer->bytes] = byte;
  ++writer->bytes;
}

// Returns its new address.
HELPER ulong put_string(private Writer* writer, constant char* text) {
  const ulong address = (ulong)writer->start + writer->bytes;
#pragma nounroll
  do {
    put(writer, *text);
  } while (*text++);
  return address;
}

// The letter of the next conversion, or zero. The host stops at a malformed one, and so reads nothing that
// this may then get wrong.
HELPER char next_conversion(constant char* private* format) {
  bool is_open = false;
#pragma nounroll
  for (char letter; (letter = **format); ++*format) {
    const bool is_letter = (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
    if (letter == '%') is_open = !is_open;
    if (is_open && is_letter && letter != 'h' && letter != 'l' && letter != 'v' && letter != 'z' && letter != 't') {
      return *(*format)++;
    }
  }
  return 0;
}

HELPER void put_record(private Writer* writer, constant char* format, constant Shape* shapes,
                       const private ulong* values) {
  uint shape_count = 0;
  uint value_count = 0;
#pragma nounroll
  for (; shapes[shape_count].kind != end; ++shape_count) value_count += shapes[shape_count].count;
  global struct PrintfRecord* record = (global struct PrintfRecord*)writer->start;
  global ulong* copies = (global ulong*)(record + 1);
  writer->bytes = sizeof *record + value_count * sizeof *copies;

  const ulong shapes_address = (ulong)writer->start + writer->bytes;
#pragma nounroll
  for (uint i = 0; i < (shape_count + 1) * sizeof *shapes; ++i) put(writer, ((constant uchar*)shapes)[i]);
  const ulong format_address = put_string(writer, format);
#pragma nounroll
  for (uint shape = 0, next = 0; shape < shape_count; ++shape) {
    const bool is_string = next_conversion(&format) == 's' && shapes[shape].kind == pointer;
#pragma nounroll
    for (uint element = 0; element < shapes[shape].count; ++element, ++next) {
      const ulong value = is_string && values[next] ? put_string(writer, (constant char*)values[next]) : values[next];
      if (record) copies[next] = value;
    }
  }
  writer->bytes = (writer->bytes + 7) / 8 * 8;
  if (record) *record = (struct PrintfRecord){writer->bytes, format_address, shapes_address};
}

int __tandem_printf(constant char* format, constant Shape* shapes, const private ulong* values) {
  global struct PrintfBuffer* buffer = __tandem_printf_buffer();
  Writer writer = {NULL, 0};
  if (!format) return -1;
#pragma nounroll
  while (true) {
    put_record(&writer, format, shapes, values);
    if (writer.start) return 0;
    const ulong at = atom_add(&buffer->used, writer.bytes);
    writer.start = (global uchar*)(buffer + 1) + at;
    if (at + writer.bytes <= buffer->capacity) continue;
    if (at < buffer->capacity) ((global struct PrintfRecord*)writer.start)->bytes = 0;
    return -1;
  }
}
