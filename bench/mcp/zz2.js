import { CLIENTS, REQUESTS, repeat } from "./load.js";
import { startServer } from "./server-process.js";
for (const era of process.argv.slice(2)) { const es=[];
for (const n of ["patchbay","sdk"]) { const s=await startServer(n); const send=await CLIENTS[era](s.pool); const r=()=>REQUESTS.call(send); await repeat(n=="sdk"?8000:16000,r); es.push({s,r,v:[]}) }
for(let i=0;i<5;i++) for(const e of es){const a=await e.s.read("cpuMicroseconds"); await repeat(2400,e.r); e.v.push((await e.s.read("cpuMicroseconds")-a)/2400)}
const m=es.map(e=>e.v.sort((a,b)=>a-b)[2]); console.log(era,m.map(Math.round),(m[1]/m[0]).toFixed(2)); for(const e of es) await e.s.stop(); }
