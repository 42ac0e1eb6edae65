// The bytes of manifest.xml, by which the logic describes itself.
`default_nettype none

module tandem_manifest (
    input  wire        clk,
    input  wire [15:0] address,
    output reg  [31:0] word
);
  wire unused = &address;
  reg [31:0] words[0:274];

  always @(posedge clk) word <= words[address[8:0]];

  initial begin words[0] = 32'h6d783f3c; words[1] = 32'h6576206c; words[2] = 32'h6f697372; end
  initial begin words[3] = 32'h31223d6e; words[4] = 32'h2022302e; words[5] = 32'h6f636e65; end
  initial begin words[6] = 32'h676e6964; words[7] = 32'h5455223d; words[8] = 32'h22382d46; end
  initial begin words[9] = 32'h3c0a3e3f; words[10] = 32'h696e616d; words[11] = 32'h74736566; end
  initial begin words[12] = 32'h72657620; words[13] = 32'h6e6f6973; words[14] = 32'h2232223d; end
  initial begin words[15] = 32'h20200a3e; words[16] = 32'h6568733c; words[17] = 32'h0a3e6c6c; end
  initial begin words[18] = 32'h20202020; words[19] = 32'h676e653c; words[20] = 32'h20656e69; end
  initial begin words[21] = 32'h656d616e; words[22] = 32'h6167223d; words[23] = 32'h72656874; end
  initial begin words[24] = 32'h61682022; words[25] = 32'h223d6873; words[26] = 32'h63343a32; end
  initial begin words[27] = 32'h64643031; words[28] = 32'h30373936; words[29] = 32'h33346332; end
  initial begin words[30] = 32'h64303237; words[31] = 32'h64393638; words[32] = 32'h63356431; end
  initial begin words[33] = 32'h33643961; words[34] = 32'h20223562; words[35] = 32'h656e616c; end
  initial begin words[36] = 32'h31223d73; words[37] = 32'h65732022; words[38] = 32'h3d737461; end
  initial begin words[39] = 32'h22363122; words[40] = 32'h6f6c7320; words[41] = 32'h223d7374; end
  initial begin words[42] = 32'h20223631; words[43] = 32'h756f7267; words[44] = 32'h223d7370; end
  initial begin words[45] = 32'h656e6f6e; words[46] = 32'h200a3e22; words[47] = 32'h20202020; end
  initial begin words[48] = 32'h72613c20; words[49] = 32'h656d7567; words[50] = 32'h6e20746e; end
  initial begin words[51] = 32'h3d656d61; words[52] = 32'h65687722; words[53] = 32'h20226572; end
  initial begin words[54] = 32'h646e696b; words[55] = 32'h6c67223d; words[56] = 32'h6c61626f; end
  initial begin words[57] = 32'h79742022; words[58] = 32'h223d6570; words[59] = 32'h746e6975; end
  initial begin words[60] = 32'h6320222a; words[61] = 32'h74736e6f; words[62] = 32'h7274223d; end
  initial begin words[63] = 32'h2f226575; words[64] = 32'h20200a3e; words[65] = 32'h20202020; end
  initial begin words[66] = 32'h6772613c; words[67] = 32'h6e656d75; words[68] = 32'h616e2074; end
  initial begin words[69] = 32'h223d656d; words[70] = 32'h6d6f7266; words[71] = 32'h696b2022; end
  initial begin words[72] = 32'h223d646e; words[73] = 32'h626f6c67; words[74] = 32'h20226c61; end
  initial begin words[75] = 32'h65707974; words[76] = 32'h6975223d; words[77] = 32'h222a746e; end
  initial begin words[78] = 32'h6e6f6320; words[79] = 32'h223d7473; words[80] = 32'h65757274; end
  initial begin words[81] = 32'h0a3e2f22; words[82] = 32'h20202020; words[83] = 32'h613c2020; end
  initial begin words[84] = 32'h6d756772; words[85] = 32'h20746e65; words[86] = 32'h656d616e; end
  initial begin words[87] = 32'h7573223d; words[88] = 32'h2022736d; words[89] = 32'h646e696b; end
  initial begin words[90] = 32'h6c67223d; words[91] = 32'h6c61626f; words[92] = 32'h79742022; end
  initial begin words[93] = 32'h223d6570; words[94] = 32'h746e6975; words[95] = 32'h6d20222a; end
  initial begin words[96] = 32'h6f2d7961; words[97] = 32'h6c726576; words[98] = 32'h223d7061; end
  initial begin words[99] = 32'h22312030; words[100] = 32'h200a3e2f; words[101] = 32'h20202020; end
  initial begin words[102] = 32'h69623c20; words[103] = 32'h6e69646e; words[104] = 32'h72612067; end
  initial begin words[105] = 32'h656d7567; words[106] = 32'h223d746e; words[107] = 32'h61202230; end
  initial begin words[108] = 32'h38223d74; words[109] = 32'h66202230; words[110] = 32'h656d6172; end
  initial begin words[111] = 32'h31223d73; words[112] = 32'h3e2f2236; words[113] = 32'h2020200a; end
  initial begin words[114] = 32'h3c202020; words[115] = 32'h646e6962; words[116] = 32'h20676e69; end
  initial begin words[117] = 32'h75677261; words[118] = 32'h746e656d; words[119] = 32'h2231223d; end
  initial begin words[120] = 32'h3d746120; words[121] = 32'h22343822; words[122] = 32'h61726620; end
  initial begin words[123] = 32'h3d73656d; words[124] = 32'h22343622; words[125] = 32'h200a3e2f; end
  initial begin words[126] = 32'h20202020; words[127] = 32'h69623c20; words[128] = 32'h6e69646e; end
  initial begin words[129] = 32'h72612067; words[130] = 32'h656d7567; words[131] = 32'h223d746e; end
  initial begin words[132] = 32'h61202232; words[133] = 32'h38223d74; words[134] = 32'h66202238; end
  initial begin words[135] = 32'h656d6172; words[136] = 32'h31223d73; words[137] = 32'h77202236; end
  initial begin words[138] = 32'h74746972; words[139] = 32'h223d6e65; words[140] = 32'h65757274; end
  initial begin words[141] = 32'h0a3e2f22; words[142] = 32'h20202020; words[143] = 32'h6e652f3c; end
  initial begin words[144] = 32'h656e6967; words[145] = 32'h20200a3e; words[146] = 32'h653c2020; end
  initial begin words[147] = 32'h6e69676e; words[148] = 32'h616e2065; words[149] = 32'h223d656d; end
  initial begin words[150] = 32'h61746f74; words[151] = 32'h6820226c; words[152] = 32'h3d687361; end
  initial begin words[153] = 32'h373a3222; words[154] = 32'h65393734; words[155] = 32'h36396536; end
  initial begin words[156] = 32'h30643061; words[157] = 32'h65303137; words[158] = 32'h62383334; end
  initial begin words[159] = 32'h64306635; words[160] = 32'h36653461; words[161] = 32'h22336434; end
  initial begin words[162] = 32'h6e616c20; words[163] = 32'h223d7365; words[164] = 32'h73202231; end
  initial begin words[165] = 32'h73746165; words[166] = 32'h3532223d; words[167] = 32'h73202236; end
  initial begin words[168] = 32'h73746f6c; words[169] = 32'h2238223d; words[170] = 32'h6f726720; end
  initial begin words[171] = 32'h3d737075; words[172] = 32'h6f6f6322; words[173] = 32'h61726570; end
  initial begin words[174] = 32'h6e6f6974; words[175] = 32'h200a3e22; words[176] = 32'h20202020; end
  initial begin words[177] = 32'h72613c20; words[178] = 32'h656d7567; words[179] = 32'h6e20746e; end
  initial begin words[180] = 32'h3d656d61; words[181] = 32'h6c617622; words[182] = 32'h22736575; end
  initial begin words[183] = 32'h6e696b20; words[184] = 32'h67223d64; words[185] = 32'h61626f6c; end
  initial begin words[186] = 32'h7420226c; words[187] = 32'h3d657079; words[188] = 32'h746e6922; end
  initial begin words[189] = 32'h6320222a; words[190] = 32'h74736e6f; words[191] = 32'h7274223d; end
  initial begin words[192] = 32'h2f226575; words[193] = 32'h20200a3e; words[194] = 32'h20202020; end
  initial begin words[195] = 32'h6772613c; words[196] = 32'h6e656d75; words[197] = 32'h616e2074; end
  initial begin words[198] = 32'h223d656d; words[199] = 32'h226d7573; words[200] = 32'h6e696b20; end
  initial begin words[201] = 32'h67223d64; words[202] = 32'h61626f6c; words[203] = 32'h7420226c; end
  initial begin words[204] = 32'h3d657079; words[205] = 32'h746e6922; words[206] = 32'h6d20222a; end
  initial begin words[207] = 32'h6f2d7961; words[208] = 32'h6c726576; words[209] = 32'h223d7061; end
  initial begin words[210] = 32'h3e2f2230; words[211] = 32'h2020200a; words[212] = 32'h3c202020; end
  initial begin words[213] = 32'h75677261; words[214] = 32'h746e656d; words[215] = 32'h6d616e20; end
  initial begin words[216] = 32'h70223d65; words[217] = 32'h22747261; words[218] = 32'h6e696b20; end
  initial begin words[219] = 32'h6c223d64; words[220] = 32'h6c61636f; words[221] = 32'h79742022; end
  initial begin words[222] = 32'h223d6570; words[223] = 32'h2a746e69; words[224] = 32'h0a3e2f22; end
  initial begin words[225] = 32'h20202020; words[226] = 32'h623c2020; words[227] = 32'h69646e69; end
  initial begin words[228] = 32'h6120676e; words[229] = 32'h6d756772; words[230] = 32'h3d746e65; end
  initial begin words[231] = 32'h20223022; words[232] = 32'h223d7461; words[233] = 32'h20223038; end
  initial begin words[234] = 32'h6d617266; words[235] = 32'h223d7365; words[236] = 32'h2f223631; end
  initial begin words[237] = 32'h20200a3e; words[238] = 32'h20202020; words[239] = 32'h6e69623c; end
  initial begin words[240] = 32'h676e6964; words[241] = 32'h67726120; words[242] = 32'h6e656d75; end
  initial begin words[243] = 32'h31223d74; words[244] = 32'h74612022; words[245] = 32'h3438223d; end
  initial begin words[246] = 32'h72662022; words[247] = 32'h73656d61; words[248] = 32'h2232223d; end
  initial begin words[249] = 32'h67617020; words[250] = 32'h223d7365; words[251] = 32'h77202232; end
  initial begin words[252] = 32'h74746972; words[253] = 32'h223d6e65; words[254] = 32'h65757274; end
  initial begin words[255] = 32'h0a3e2f22; words[256] = 32'h20202020; words[257] = 32'h623c2020; end
  initial begin words[258] = 32'h69646e69; words[259] = 32'h6120676e; words[260] = 32'h6d756772; end
  initial begin words[261] = 32'h3d746e65; words[262] = 32'h20223222; words[263] = 32'h223d7461; end
  initial begin words[264] = 32'h2f223838; words[265] = 32'h20200a3e; words[266] = 32'h2f3c2020; end
  initial begin words[267] = 32'h69676e65; words[268] = 32'h0a3e656e; words[269] = 32'h2f3c2020; end
  initial begin words[270] = 32'h6c656873; words[271] = 32'h3c0a3e6c; words[272] = 32'h6e616d2f; end
  initial begin words[273] = 32'h73656669; words[274] = 32'h000a3e74; end
endmodule

`default_nettype wire
