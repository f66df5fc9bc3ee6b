package generate

import (
	"net"
	"os"
	"runtime"
	"runtime/metrics"

	"github.com/pbnjay/memory"

	"spoon/engine/step"
)

func machineFacts() []fact {
	figure := func(code string, get func() uint64) fact {
		return countFact(code, func(*step.Context) int64 { return int64(get()) })
	}
	held := func() uint64 { return sampled("/memory/classes/total:bytes").Uint64() }
	inUse := func() uint64 { return sampled("/memory/classes/heap/objects:bytes").Uint64() }
	return []fact{
		textFact("Hostname", hostname),
		textFact("Hostname real", hostname),
		textFact("IP address", ipAddress),
		figure("Current PID", func() uint64 { return uint64(os.Getpid()) }),
		figure("available processors", func() uint64 { return uint64(runtime.GOMAXPROCS(0)) }),
		figure("jvm max memory", memory.TotalMemory),
		figure("jvm total memory", held),
		figure("jvm free memory", func() uint64 { return held() - inUse() }),
		figure("jvm available memory", func() uint64 { return memory.TotalMemory() - inUse() }),
		figure("jvm cpu time", func() uint64 { return uint64(1000 * sampled("/cpu/classes/user:cpu-seconds").Float64()) }),
		figure("total physical memory size", memory.TotalMemory),
		figure("free physical memory size", memory.FreeMemory),
		figure("committed virtual memory size", held),
	}
}

func sampled(name string) metrics.Value {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value
}

func hostname(c *step.Context) string {
	if name := c.Vars.Get("KETTLE_SYSTEM_HOSTNAME"); name != "" {
		return name
	}
	name, _ := os.Hostname()
	return name
}

func ipAddress(*step.Context) string {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && !network.IP.IsLoopback() && network.IP.To4() != nil {
			return network.IP.String()
		}
	}
	return "127.0.0.1"
}
