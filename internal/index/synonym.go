package index

import (
	"strings"
	"sync"
)

// synonymGroups lists everyday words of software that askers and authors use for one another, a group to a line.
const synonymGroups = `
delete remove erase drop
create make generate
change modify alter edit
show display view print see
find search locate
run execute launch invoke
start begin launch
stop terminate kill abort cancel
enable activate
disable deactivate
allow permit grant
block deny forbid
restrict limit prevent
undo revert rollback
restore recover
save store persist
get fetch retrieve obtain
check verify validate
combine merge join concatenate
convert transform
copy duplicate
upgrade update
setup install
config configure setting
directory folder dir
argument parameter arg param
option flag
error exception failure
fast quick speed performance
auth authentication login
async asynchronous
sync synchronous
regex regexp
env environment
repo repository
db database
doc documentation
app application
dict dictionary
memory ram
several multiple
删除 清除 移除
修改 更改 改变
查看 显示
查找 搜索 查询
创建 新建 建立
运行 执行
启用 开启 激活
禁用 关闭 停用
配置 设置
更新 升级
恢复 还原
`

// synonyms maps the English stem of each word in synonymGroups to the others of its groups.
var synonyms = sync.OnceValue(func() map[string][]string {
	byStem := map[string][]string{}
	for line := range strings.Lines(synonymGroups) {
		group := strings.Fields(line)
		for _, word := range group {
			stem := english.stem(word)
			byStem[stem] = append(byStem[stem], group...)
		}
	}
	return byStem
})
