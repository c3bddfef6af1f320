// The parts of an LE1 that its axes multiply. They are models for sizing, not a working processor.

module alu(input [31:0] a, b, input [4:0] op, input p, output reg [31:0] y, output reg q);
    wire subtract = op[4] | op[3:2] == 2'b01;
    wire [31:0] scaled = op[4:2] == 3'b010 ? a << (op[1:0] + 3'd1) : a;
    wire [32:0] sum = scaled + ({32{subtract}} ^ b) + (subtract | (p & op == 15));
    wire less = op[0] ? !sum[32] : a[31] != b[31] ? a[31] : sum[31];
    wire signed [32:0] extended = {op[0] & a[31], a};
    always @* begin
        q = op[3] ? sum[32] : op[2] ^ (op[1] ? less : a == b);
        casez (op)
            5'b000??: y = op[1] ? ({32{op[0]}} ^ a) | b : ({32{op[0]}} ^ a) & b;
            5'b001??: y = less ^ op[1] ? a : b;
            5'b01100: y = a << b[4:0];
            5'b01101, 5'b01110: y = extended >>> b[4:0];
            5'b10001: y = a ^ b;
            5'b1001?: y = p ^ op[0] ? a : b;
            5'b101??: y = op[1] ? {{16{op[0] & a[15]}}, a[15:0]} : {{24{op[0] & a[7]}}, a[7:0]};
            5'b11???: y = q;
            default: y = sum[31:0];
        endcase
    end
endmodule

module multiplier(input [31:0] a, b, input [4:0] op, output [31:0] y);
    wire [15:0] half_a = op[0] ? a[31:16] : a[15:0], half_b = op[1] ? b[31:16] : b[15:0];
    wire signed [31:0] left = op[2] ? a : {{16{op[3] & half_a[15]}}, half_a};
    wire signed [16:0] right = {op[3] & half_b[15], half_b};
    wire [31:0] product = left * right;
    assign y = op[4] ? product << 16 : product;
endmodule

module load_store(input clock, input [31:0] base, offset, data, loaded, input [2:0] op,
                  output reg [31:0] address, stored, output reg [3:0] lanes, output [31:0] y);
    wire [31:0] sum = base + offset, moved = loaded << {address[1:0], 3'b0};
    always @(posedge clock) begin
        address <= sum;
        stored <= op[1] ? data : op[0] ? {2{data[15:0]}} : {4{data[7:0]}};
        lanes <= (op[1] ? 4'b1111 : op[0] ? 4'b1100 : 4'b1000) >> sum[1:0];
    end
    wire sign = op[2] & moved[31];
    assign y = op[1] ? moved : op[0] ? {{16{sign}}, moved[31:16]} : {{24{sign}}, moved[31:24]};
endmodule

// The program counter, link register and predicates.
module control(input clock, stall, input [31:0] syllable, value, input [4:0] length,
               input [7:0] set, to, output reg [31:0] pc, link, output reg [7:0] predicates);
    wire taken = syllable[25] | (predicates[syllable[23:21]] ^ syllable[20]);
    wire [31:0] next = pc + {length, 2'b0}, target = pc + {{12{syllable[19]}}, syllable[19:0]};
    always @(posedge clock) if (!stall) begin
        pc <= !taken ? next : syllable[24] ? link : target;
        link <= syllable[26] ? next : syllable[27] ? value : link;
        predicates <= predicates & ~set | to & set;
    end
endmodule

// Cuts a bundle of X words out of two fetch lines, and carries it down the pipeline.
module fetch #(parameter X = 1, Y = 0, Z = 0)
              (input clock, input [32*X-1:0] line, input [$clog2(X):0] start,
               output reg [32*X-1:0] bundle, decoded);
    reg [32*X-1:0] previous;
    always @(posedge clock) begin
        previous <= line;
        bundle <= {line, previous} >> {start, 5'b0};
        decoded <= bundle;
    end
endmodule

// One byte's slice of X registers with Y read ports and Z write ports.
module registers #(parameter X = 16, Y = 2, Z = 1, BITS = $clog2(X))
                  (input clock, input [BITS*Y-1:0] from, input [BITS*Z-1:0] to, input [Z-1:0] write,
                   input [8*Z-1:0] data, output reg [8*Y-1:0] read);
    reg [7:0] file[0:X-1];
    integer i, j;
    always @(posedge clock)
        for (i = 0; i < Z; i = i + 1) if (write[i]) file[to[BITS*i+:BITS]] <= data[8*i+:8];
    always @* for (j = 0; j < Y; j = j + 1) read[8*j+:8] = file[from[BITS*j+:BITS]];
endmodule

// One operand, which may come from any of X results in flight instead of its register.
module bypass #(parameter X = 2, Y = 0, Z = 0)
               (input clock, input [5:0] wanted, input [31:0] read, input [6*X-1:0] names,
                input [32*X-1:0] results, output reg [31:0] operand);
    reg [31:0] found;
    reg [X-1:0] hit;
    integer i;
    always @* begin
        found = 0;
        for (i = 0; i < X; i = i + 1) begin
            hit[i] = names[6*i+:6] == wanted;
            found = found | {32{hit[i]}} & results[32*i+:32];
        end
    end
    always @(posedge clock) operand <= |hit ? found : read;
endmodule

// Takes the operands of X slots to Y units, and the results back.
module routing #(parameter X = 1, Y = 3, Z = 0)
                (input [64*X-1:0] operands, input [X*Y-1:0] uses, input [32*Y-1:0] results,
                 output reg [64*Y-1:0] to_units, output reg [32*X-1:0] to_slots);
    integer slot, unit;
    always @* begin
        to_units = 0;
        to_slots = 0;
        for (slot = 0; slot < X; slot = slot + 1)
            for (unit = 0; unit < Y; unit = unit + 1) begin
                to_units[64*unit+:64] = to_units[64*unit+:64] |
                                        {64{uses[Y*slot+unit]}} & operands[64*slot+:64];
                to_slots[32*slot+:32] = to_slots[32*slot+:32] |
                                        {32{uses[Y*slot+unit]}} & results[32*unit+:32];
            end
    end
endmodule

// X load/store units reach Y banks. A request is 16 address bits, 4 lanes and a word.
module crossbar #(parameter X = 1, Y = 1, Z = 0)
                 (input [X-1:0] valid, input [6*X-1:0] wanted, input [52*X-1:0] requests,
                  input [32*Y-1:0] read, output reg [52*Y-1:0] served, output reg [32*X-1:0] replies);
    integer port, bank;
    reg busy, grant;
    always @* begin
        served = 0;
        replies = 0;
        for (bank = 0; bank < Y; bank = bank + 1) begin
            busy = 0;
            for (port = 0; port < X; port = port + 1) begin
                grant = !busy & valid[port] & wanted[6*port+:6] % Y == bank;
                busy = busy | grant;
                served[52*bank+:52] = served[52*bank+:52] | {52{grant}} & requests[52*port+:52];
                replies[32*port+:32] = replies[32*port+:32] | {32{grant}} & read[32*bank+:32];
            end
        end
    end
endmodule
